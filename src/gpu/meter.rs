//! Rewrites a kernel to count the bytes that it loads and stores, and the rounds of its loops.
//!
//! A load counts for the members that its function goes on to use, or for all if it hands the element on. A
//! driver drops more, and caches hide more still, so the count is an upper bound.

use naga::{Block, Expression, Function, Handle, Literal, Module, Span, Statement};

use super::lowering::AROUND;
use super::sheet::TEXEL_BYTES;

struct Rewriter<'a> {
    module: &'a Module,
    function: &'a Function,
    info: &'a naga::valid::FunctionInfo,
    /// The function's expressions, with the new ones.
    expressions: naga::Arena<Expression>,
    /// `meter_bytes`, `meter_lap` and `meter_report`.
    callees: [Handle<Function>; 3],
    /// Whether the function is the entry point, which reports its counts before it returns.
    is_entry_point: bool,
}

/// The module has to have been assembled with `common/meter` first.
pub fn metered(module: &Module, info: &naga::valid::ModuleInfo) -> Module {
    let named = |name| module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
    let callees =
        ["meter_bytes", "meter_lap", "meter_report"].map(|name| named(name).expect("the meter is imported").0);
    let rewritten = |function: &Function, info, is_entry_point| {
        let expressions = function.expressions.clone();
        let mut rewriter = Rewriter { module, function, info, expressions, callees, is_entry_point };
        let mut body = rewriter.block(&function.body);
        if is_entry_point && !matches!(body.last(), Some(Statement::Return { .. })) {
            body.push(call(callees[2], Vec::new()), Span::UNDEFINED);
        }
        Function { body, expressions: rewriter.expressions, ..function.clone() }
    };
    let mut metered = module.clone();
    for (handle, function) in
        module.functions.iter().filter(|(handle, function)| !callees.contains(handle) && !is_getter(function))
    {
        metered.functions[handle] = rewritten(function, &info[handle], false);
    }
    metered.entry_points[0].function = rewritten(&module.entry_points[0].function, info.get_entry_point(0), true);
    metered
}

impl Rewriter<'_> {
    fn block(&mut self, old: &Block) -> Block {
        let mut new = Block::new();
        for statement in old {
            let mut statement = statement.clone();
            let bytes = self.descend(&mut statement);
            if self.is_entry_point && matches!(statement, Statement::Return { .. }) {
                new.push(call(self.callees[2], Vec::new()), Span::UNDEFINED);
            }
            new.push(statement, Span::UNDEFINED);
            if bytes > 0 {
                let bytes = self.expressions.append(Expression::Literal(Literal::U32(bytes)), Span::UNDEFINED);
                new.push(call(self.callees[0], vec![bytes]), Span::UNDEFINED);
            }
        }
        new
    }

    /// Rewrites the blocks in a statement, and returns the bytes that it moves by itself.
    fn descend(&mut self, statement: &mut Statement) -> u32 {
        match statement {
            Statement::Emit(range) => return range.clone().map(|value| self.loaded(value)).sum(),
            Statement::Store { pointer, value } if self.is_stored(*pointer) => return self.size_of(*value),
            Statement::Atomic { pointer, .. } if self.is_stored(*pointer) => return 8,
            Statement::ImageStore { .. } => return TEXEL_BYTES as u32,
            Statement::Call { function, result: Some(value), .. } if is_getter(&self.module.functions[*function]) => {
                let name = self.module.functions[*function].name.as_deref().unwrap_or_default();
                return if name.trim_end_matches("_at").ends_with(AROUND) { 0 } else { self.used_of(*value) };
            }
            Statement::Block(block) => *block = self.block(block),
            Statement::If { accept, reject, .. } => (*accept, *reject) = (self.block(accept), self.block(reject)),
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| case.body = self.block(&case.body)),
            Statement::Loop { body, continuing, .. } => {
                let mut counted = Block::from_vec(vec![call(self.callees[1], Vec::new())]);
                counted.extend_block(self.block(body));
                (*body, *continuing) = (counted, self.block(continuing));
            }
            _ => {}
        }
        0
    }

    fn loaded(&self, value: Handle<Expression>) -> u32 {
        match self.function.expressions[value] {
            Expression::ImageLoad { .. } => TEXEL_BYTES as u32,
            Expression::Load { pointer } if self.is_stored(pointer) => self.used_of(value),
            _ => 0,
        }
    }

    fn used_of(&self, value: Handle<Expression>) -> u32 {
        let member_of = |(member, expression): (_, &Expression)| match *expression {
            Expression::AccessIndex { base, index } if base == value => Some((index, self.size_of(member))),
            _ => None,
        };
        let mut members: Vec<_> = self.function.expressions.iter().filter_map(member_of).collect();
        if members.len() < self.info[value].ref_count {
            return self.size_of(value);
        }
        members.sort_unstable();
        members.dedup();
        members.iter().map(|(_, bytes)| bytes).sum()
    }

    fn is_stored(&self, pointer: Handle<Expression>) -> bool {
        let space = self.info[pointer].ty.inner_with(&self.module.types).pointer_space();
        matches!(space, Some(naga::AddressSpace::Storage { .. }))
    }

    fn size_of(&self, value: Handle<Expression>) -> u32 {
        self.info[value].ty.inner_with(&self.module.types).size(self.module.to_ctx())
    }
}

/// Whether it loads an element of a sheet.
fn is_getter(function: &Function) -> bool {
    function.expressions.iter().any(|(_, expression)| matches!(expression, Expression::ImageLoad { .. }))
}

fn call(function: Handle<Function>, arguments: Vec<Handle<Expression>>) -> Statement {
    Statement::Call { function, arguments, result: None }
}
