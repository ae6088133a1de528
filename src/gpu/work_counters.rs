//! Rewrites a kernel's IR so that it counts the bytes that it loads and stores, and the iterations of its loops.
//!
//! A load counts for the members that its function goes on to use, or for all of them if the function hands the element
//! on. A driver drops more loads than that, and caches hide more still, so the count is an upper bound.

use std::collections::HashMap;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Block, Expression, Function, Handle, Literal, Module, Span, Statement};

use super::access_log::{self, Access, Operation, Sites, pieces_of};
use super::shader::{Footprint, Source};
use super::texture_buffer::TEXEL_BYTES;

/// The shader file with the functions that do the counting.
pub const HOOKS_FILE: &str = "common/work_counters";
/// The name under which that file binds the counters.
pub const BINDING: &str = "work_counters";

/// An atomic operation loads a word and stores one.
const ATOMIC_BYTES: u32 = 8;

/// The WGSL functions that do the counting.
#[derive(Clone, Copy)]
struct Hooks {
    count_bytes: Handle<Function>,
    count_iteration: Handle<Function>,
    report: Handle<Function>,
    /// The function that logs an access, in a kernel that has a log.
    note_access: Option<Handle<Function>>,
}

/// Adds the calls of the hooks to one function.
struct Rewriter<'a> {
    source: &'a Source,
    module: &'a Module,
    hooks: Hooks,
    function: &'a Function,
    info: &'a FunctionInfo,
    /// The function's expressions, followed by the new ones.
    expressions: naga::Arena<Expression>,
    /// Whether the function is the entry point, which reports its counts before it returns.
    is_entry_point: bool,
    sites: &'a mut Sites,
}

/// Returns the module with calls of the hooks added. `HOOKS_FILE` has to be the first file of `source`, since in naga's
/// IR a function can call only the functions before it.
pub fn instrumented(source: &Source, module: &Module, info: &ModuleInfo) -> Module {
    let find = |name| {
        let (handle, _) = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))?;
        Some(handle)
    };
    let hook = |name| find(name).expect("the hooks have been imported");
    let hooks = Hooks {
        count_bytes: hook("work_count_bytes"),
        count_iteration: hook("work_count_iteration"),
        report: hook("work_report"),
        note_access: find(access_log::NOTE),
    };
    let begin_log = find(access_log::BEGIN);
    let mut sites = Sites::default();
    let mut rewritten = |function: &Function, info, is_entry_point| {
        let expressions = function.expressions.clone();
        Rewriter { source, module, hooks, function, info, expressions, is_entry_point, sites: &mut sites }.rewritten()
    };

    let mut counting = module.clone();
    for (handle, function) in module.functions.iter() {
        let is_hook = [hooks.count_bytes, hooks.count_iteration, hooks.report].contains(&handle)
            || [hooks.note_access, begin_log].contains(&Some(handle));
        // A getter is counted where it is called, because only the caller knows which members are used.
        if !is_hook && !is_among(function, &source.getters) {
            counting.functions[handle] = rewritten(function, &info[handle], false);
        }
    }
    counting.entry_points[0].function = rewritten(&module.entry_points[0].function, info.get_entry_point(0), true);
    if let Some(begin_log) = begin_log {
        access_log::begin_entry_point(&mut counting.entry_points[0].function, begin_log, module);
    }
    counting
}

impl Rewriter<'_> {
    fn rewritten(mut self) -> Function {
        let mut body = self.block(&self.function.body);
        if self.is_entry_point && !matches!(body.last(), Some(Statement::Return { .. })) {
            body.push(call(self.hooks.report, Vec::new()), Span::UNDEFINED);
        }
        Function { body, expressions: self.expressions, ..self.function.clone() }
    }

    fn block(&mut self, old: &Block) -> Block {
        let mut new = Block::new();
        for statement in old {
            let bytes = self.bytes_moved(statement);
            if self.is_entry_point && matches!(statement, Statement::Return { .. }) {
                new.push(call(self.hooks.report, Vec::new()), Span::UNDEFINED);
            }
            new.push(self.with_inner_blocks_rewritten(statement.clone()), Span::UNDEFINED);
            if bytes > 0 {
                let bytes = self.expressions.append(Expression::Literal(Literal::U32(bytes)), Span::UNDEFINED);
                new.push(call(self.hooks.count_bytes, vec![bytes]), Span::UNDEFINED);
            }
            if let Some(note) = self.hooks.note_access {
                for access in self.accesses(statement) {
                    let logging = self.sites.log(access, note, &mut self.expressions);
                    new.extend_block(Block::from_vec(logging.into()));
                }
            }
        }
        new
    }

    fn with_inner_blocks_rewritten(&mut self, mut statement: Statement) -> Statement {
        match &mut statement {
            Statement::Block(block) => *block = self.block(block),
            Statement::If { accept, reject, .. } => {
                *accept = self.block(accept);
                *reject = self.block(reject);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    case.body = self.block(&case.body);
                }
            }
            Statement::Loop { body, continuing, .. } => {
                let mut counted = Block::from_vec(vec![call(self.hooks.count_iteration, Vec::new())]);
                counted.extend_block(self.block(body));
                *body = counted;
                *continuing = self.block(continuing);
            }
            _ => {}
        }
        statement
    }

    /// The bytes that a statement loads and stores by itself, without the blocks inside it.
    fn bytes_moved(&self, statement: &Statement) -> u32 {
        match *statement {
            Statement::Emit(ref range) => range.clone().map(|value| self.bytes_loaded(value)).sum(),
            Statement::Store { pointer, value } if self.is_in_storage(pointer) => self.size_of(value),
            Statement::Atomic { pointer, .. } if self.is_in_storage(pointer) => ATOMIC_BYTES,
            Statement::ImageStore { .. } => TEXEL_BYTES as u32,
            Statement::Call { function, result: Some(value), .. }
                if is_among(&self.module.functions[function], &self.source.getters) =>
            {
                self.bytes_used(value)
            }
            _ => 0,
        }
    }

    /// The accesses to memory that a statement makes by itself. Those within a setter are logged where it is called.
    fn accesses(&self, statement: &Statement) -> Vec<Access> {
        if is_among(self.function, &self.source.setters) {
            return Vec::new();
        }
        let through = |operation, pointer, pieces| {
            let context = (self.module, self.function, self.info);
            self.is_in_storage(pointer).then(|| Access::through(operation, pointer, pieces, context))
        };
        let mut accesses = Vec::new();
        match *statement {
            Statement::Emit(ref range) => {
                for value in range.clone() {
                    if let Expression::Load { pointer } = self.function.expressions[value]
                        && self.is_in_storage(pointer)
                    {
                        accesses.extend(through(Operation::Load, pointer, self.pieces_used(value)));
                    }
                }
            }
            Statement::Store { pointer, value } if self.is_in_storage(pointer) => {
                accesses.extend(through(Operation::Store, pointer, pieces_of(0, self.size_of(value))));
            }
            Statement::Atomic { pointer, .. } => accesses.extend(through(Operation::Atomic, pointer, 1)),
            Statement::Call { function, ref arguments, result } => {
                let name = self.module.functions[function].name.as_deref().unwrap_or_default();
                if let (Some(getter), Some(value)) = (self.source.getters.get(name), result) {
                    let pieces = self.pieces_used(value);
                    accesses.push(Access::of_column(
                        Operation::Load,
                        getter,
                        arguments[0],
                        self.size_of(value),
                        pieces,
                    ));
                } else if let (Some(setter), [index, .., value]) = (self.source.setters.get(name), &arguments[..]) {
                    let bytes = self.size_of(*value);
                    accesses.push(Access::of_column(Operation::Store, setter, *index, bytes, pieces_of(0, bytes)));
                }
            }
            _ => {}
        }
        accesses
    }

    fn bytes_loaded(&self, value: Handle<Expression>) -> u32 {
        match self.function.expressions[value] {
            // A setter loads a texel only to keep the rest of it. A buffer needs no such load, so it is not counted.
            Expression::ImageLoad { .. } if is_among(self.function, &self.source.setters) => 0,
            Expression::ImageLoad { .. } => TEXEL_BYTES as u32,
            Expression::Load { pointer } if self.is_in_storage(pointer) => self.bytes_used(value),
            _ => 0,
        }
    }

    /// The size of those members of a loaded value that the function uses.
    fn bytes_used(&self, value: Handle<Expression>) -> u32 {
        match self.members_used(value) {
            Some(members) => members.iter().map(|(_, bytes)| bytes).sum(),
            None => self.size_of(value),
        }
    }

    /// The pieces of a loaded value that hold the members that the function uses.
    fn pieces_used(&self, value: Handle<Expression>) -> u32 {
        match (self.info[value].ty.inner_with(&self.module.types), self.members_used(value)) {
            (naga::TypeInner::Struct { members, .. }, Some(used)) => {
                used.iter().fold(0, |mask, &(index, bytes)| mask | pieces_of(members[index as usize].offset, bytes))
            }
            _ => pieces_of(0, self.size_of(value)),
        }
    }

    /// The index and the size of each member of a value that the function uses, or `None` if it uses the value whole.
    fn members_used(&self, value: Handle<Expression>) -> Option<Vec<(u32, u32)>> {
        let mut uses = Vec::new();
        for (member, expression) in self.function.expressions.iter() {
            if let Expression::AccessIndex { base, index } = *expression
                && base == value
            {
                uses.push((index, self.size_of(member)));
            }
        }
        if uses.len() < self.info[value].ref_count {
            return None;
        }
        uses.sort_unstable();
        uses.dedup();
        Some(uses)
    }

    fn is_in_storage(&self, pointer: Handle<Expression>) -> bool {
        let space = self.info[pointer].ty.inner_with(&self.module.types).pointer_space();
        matches!(space, Some(naga::AddressSpace::Storage { .. }))
    }

    fn size_of(&self, value: Handle<Expression>) -> u32 {
        self.info[value].ty.inner_with(&self.module.types).size(self.module.to_ctx())
    }
}

fn is_among(function: &Function, accessors: &HashMap<String, Footprint>) -> bool {
    function.name.as_ref().is_some_and(|name| accessors.contains_key(name))
}

fn call(function: Handle<Function>, arguments: Vec<Handle<Expression>>) -> Statement {
    Statement::Call { function, arguments, result: None }
}
