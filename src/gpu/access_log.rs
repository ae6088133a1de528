//! Finds the accesses to memory in a kernel's IR, and makes the calls that log them for `traffic`.
//!
//! A column is logged where its accessor is called, and any other buffer where a pointer into it is used.

use naga::valid::FunctionInfo;
use naga::{Arena, Expression, Function, Handle, Literal, Module, Span, Statement, TypeInner};

use super::shader::{Backing, Footprint};
use super::texture_buffer::TEXEL_BYTES;

/// The shader file with the functions that do the logging.
pub const HOOKS_FILE: &str = "common/access_log";
/// The names of those functions.
pub const BEGIN: &str = "access_begin";
pub const NOTE: &str = "access_note";

const PIECE_BYTES: u32 = TEXEL_BYTES as u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Load,
    Store,
    Atomic,
}

/// An index that only the running kernel knows, and the bytes by which each step of it moves the address.
#[derive(Clone, Copy)]
struct Step {
    index: Handle<Expression>,
    stride: u32,
}

/// One place in the code that accesses memory.
pub struct Access {
    operation: Operation,
    binding: String,
    backing: Backing,
    /// The indices that lead to the address, from the outermost in. Only the first two are logged.
    steps: Vec<Step>,
    offset: u32,
    /// A bit for each 16 bytes that are accessed, from the address on.
    pieces: u32,
}

/// The mask of the pieces that hold some bytes of a value.
pub fn pieces_of(offset: u32, bytes: u32) -> u32 {
    (offset / PIECE_BYTES..(offset + bytes).div_ceil(PIECE_BYTES)).fold(0, |mask, piece| mask | 1 << piece)
}

impl Access {
    /// The call of a column's accessor at `index`. `bytes` and `pieces` describe the value that it loads or stores.
    pub fn of_column(
        operation: Operation,
        footprint: &Footprint,
        index: Handle<Expression>,
        bytes: u32,
        pieces: u32,
    ) -> Self {
        let Footprint { column, backing, element_bytes, member_texels } = footprint.clone();
        let pieces = match member_texels {
            Some(texels) => pieces_of(PIECE_BYTES * texels.start, PIECE_BYTES * texels.len() as u32),
            None => pieces,
        };
        let steps = vec![Step { index, stride: element_bytes.unwrap_or(bytes) }];
        Self { operation, binding: column, backing, steps, offset: 0, pieces }
    }

    /// An access through a pointer into a storage buffer.
    pub fn through(
        operation: Operation,
        mut pointer: Handle<Expression>,
        pieces: u32,
        (module, function, info): (&Module, &Function, &FunctionInfo),
    ) -> Self {
        let pointee = |base: Handle<Expression>| match *info[base].ty.inner_with(&module.types) {
            TypeInner::Pointer { base, .. } => Some(&module.types[base].inner),
            _ => None,
        };
        // What is no array is a vector or a matrix, whose parts lie too close together to matter.
        let stride_within = |base| match pointee(base) {
            Some(&TypeInner::Array { stride, .. }) => stride,
            _ => 0,
        };
        let mut steps = Vec::new();
        let mut offset = 0;
        loop {
            pointer = match function.expressions[pointer] {
                Expression::Access { base, index } => {
                    steps.insert(0, Step { index, stride: stride_within(base) });
                    base
                }
                Expression::AccessIndex { base, index } => {
                    offset += match pointee(base) {
                        Some(TypeInner::Struct { members, .. }) => members[index as usize].offset,
                        _ => index * stride_within(base),
                    };
                    base
                }
                Expression::GlobalVariable(global) => {
                    let binding = module.global_variables[global].name.clone().unwrap_or_default();
                    return Self { operation, binding, backing: Backing::Buffer, steps, offset, pieces };
                }
                _ => unreachable!("WGSL cannot pass a pointer into a storage buffer to a function"),
            };
        }
    }
}

/// Numbers the places in one kernel's code that access memory, and the bindings that they access.
#[derive(Default)]
pub struct Sites {
    count: u32,
    bindings: Vec<String>,
}

impl Sites {
    /// Returns the statements that log an access by a call of `note`. Their expressions are added to `expressions`.
    pub fn log(
        &mut self,
        access: Access,
        note: Handle<Function>,
        expressions: &mut Arena<Expression>,
    ) -> [Statement; 2] {
        let known = self.bindings.iter().position(|name| *name == access.binding);
        let binding = known.unwrap_or(self.bindings.len()) as u32;
        if known.is_none() {
            self.bindings.push(access.binding);
        }
        let site = self.count;
        self.count += 1;

        let mut literal = |value| expressions.append(Expression::Literal(value), Span::UNDEFINED);
        let [site, binding, pieces, offset, zero] =
            [site, binding, access.pieces, access.offset, 0].map(|number| literal(Literal::U32(number)));
        let steps = [0, 1].map(|depth| access.steps.get(depth));
        let [stride, item_stride] = steps.map(|step| literal(Literal::U32(step.map_or(0, |step| step.stride))));
        let flags = [
            access.operation != Operation::Load,
            access.operation == Operation::Atomic,
            matches!(access.backing, Backing::Texture | Backing::ReadWriteTexture),
            access.backing == Backing::Blocks,
        ];
        let flags = flags.map(|flag| literal(Literal::Bool(flag)));

        // An index may be signed.
        let first_conversion = expressions.len();
        let [index, item] =
            steps.map(|step| expressions.append(as_u32(step.map_or(zero, |step| step.index)), Span::UNDEFINED));
        let mut arguments = vec![site, binding, pieces, index, stride, item, item_stride, offset];
        arguments.extend(flags);
        let conversions = Statement::Emit(expressions.range_from(first_conversion));
        [conversions, Statement::Call { function: note, arguments, result: None }]
    }
}

#[cfg(any(not(feature = "wgpu-31"), feature = "viewer"))]
fn as_u32(expr: Handle<Expression>) -> Expression {
    Expression::As { expr, kind: naga::ScalarKind::Uint, convert: Some(4) }
}

#[cfg(all(feature = "wgpu-31", not(feature = "viewer")))]
fn as_u32(expr: Handle<Expression>) -> Expression {
    Expression::As { expr, target: naga::Scalar::U32 }
}

/// Makes an entry point start by passing its global invocation id to `begin`.
pub fn begin_entry_point(entry_point: &mut Function, begin: Handle<Function>, module: &Module) {
    let binding = Some(naga::Binding::BuiltIn(naga::BuiltIn::GlobalInvocationId));
    let known = entry_point.arguments.iter().position(|argument| argument.binding == binding);
    let place = known.unwrap_or(entry_point.arguments.len());
    if known.is_none() {
        let ty = module.functions[begin].arguments[0].ty;
        entry_point.arguments.push(naga::FunctionArgument { name: None, ty, binding });
    }
    let id = entry_point.expressions.append(Expression::FunctionArgument(place as u32), Span::UNDEFINED);
    let call = Statement::Call { function: begin, arguments: vec![id], result: None };
    entry_point.body.splice(0..0, naga::Block::from_vec(vec![call]));
}
