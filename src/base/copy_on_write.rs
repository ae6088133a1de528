//! Collections whose clones share what neither has changed. They are what makes a checkpoint of the host's state cheap.

use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::sync::Arc;

const PAGE: usize = 256;

/// A value that is copied when one of its clones is first changed.
#[derive(Clone, Debug, Default)]
pub struct Shared<T>(Arc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

/// A vector that is copied a page at a time.
#[derive(Clone)]
pub struct Pages<T>(Vec<Shared<Vec<T>>>);

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Pages<T> {
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |last| PAGE * (self.0.len() - 1) + last.len())
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index / PAGE)?.get(index % PAGE)
    }

    pub fn push(&mut self, value: T) {
        match self.0.last_mut().filter(|last| last.len() < PAGE) {
            Some(last) => last.push(value),
            None => {
                // Only the first page grows step by step, which keeps a small world small.
                let mut page = Vec::with_capacity(if self.0.is_empty() { 1 } else { PAGE });
                page.push(value);
                self.0.push(page.into());
            }
        }
    }

    /// Stores a value at an index, which may lie beyond the end. Any gap is filled with `filler`.
    pub fn set(&mut self, index: usize, value: T, filler: T) {
        if index < self.len() {
            self[index] = value;
        } else {
            self.grow_to(index, filler);
            self.push(value);
        }
    }

    pub fn grow_to(&mut self, length: usize, value: T) {
        for _ in self.len()..length {
            self.push(value.clone());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|page| page.iter())
    }

    /// The indices at which two vectors may differ, because they do not share that page.
    pub fn unshared_with(&self, other: &Self) -> impl Iterator<Item = u32> {
        let is_shared = |page: usize| match (self.0.get(page), other.0.get(page)) {
            (Some(mine), Some(theirs)) => Arc::ptr_eq(&mine.0, &theirs.0),
            _ => false,
        };
        let length = self.len().max(other.len());
        let pages = (0..length.div_ceil(PAGE)).filter(move |&page| !is_shared(page));
        pages.flat_map(move |page| (PAGE * page) as u32..length.min(PAGE * (page + 1)) as u32)
    }
}

impl<T: Clone> FromIterator<T> for Pages<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut pages = Self::default();
        for value in values {
            pages.push(value);
        }
        pages
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Pages<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index / PAGE][index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_copies_its_own_page_alone() {
        let old: Pages<_> = (0..1000).collect();
        let mut new = old.clone();
        new[300] = -1;
        assert_eq!((old[300], new[300], new.len()), (300, -1, 1000));
        assert!(new.unshared_with(&old).eq(256..512));
    }
}
