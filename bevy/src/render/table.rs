//! An array on the GPU, of which only the elements that change are uploaded.

use talus_physics::wgpu::{self, BufferUsages};

use super::kernel::make_room;

#[derive(Default)]
pub struct Table<T> {
    elements: Vec<T>,
    changed: Vec<u32>,
    buffer: Option<wgpu::Buffer>,
}

impl<T: bytemuck::Pod> Table<T> {
    pub fn len(&self) -> u32 {
        self.elements.len() as u32
    }

    /// Stores an element. One beyond the end makes the table longer, and any gap is zero.
    pub fn set(&mut self, index: u32, element: T) {
        self.elements.resize(self.elements.len().max(index as usize + 1), T::zeroed());
        self.elements[index as usize] = element;
        self.changed.push(index);
    }

    /// Uploads what has changed, and returns the buffer.
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Buffer {
        let bytes = size_of_val(&self.elements[..]) as u64;
        let is_new = make_room(device, &mut self.buffer, bytes, BufferUsages::empty());
        let buffer = self.buffer.clone().expect("it has just been given room");
        if is_new {
            self.changed.clear();
            queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&self.elements));
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        for run in self.changed.chunk_by(|index, next| index + 1 == *next) {
            let first = run[0] as usize;
            let elements = &self.elements[first..first + run.len()];
            queue.write_buffer(&buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(elements));
        }
        self.changed.clear();
        buffer
    }
}
