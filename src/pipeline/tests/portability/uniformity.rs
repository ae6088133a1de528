//! Works out what can vary between the invocations of a workgroup, as FXC does to check barriers and stores.
//!
//! naga does not check barriers at all. This analysis errs toward "varying": a local variable varies everywhere if
//! any store to it does, and so does whatever is read from memory that a shader can write.

use std::collections::HashSet;

use naga30::{
    AddressSpace, Binding, Block, BuiltIn, Expression, Handle, ImageClass, LocalVariable, ShaderStage, Span, Statement,
    StorageAccess, TypeInner,
};

use super::shader::{Shader, TypedFunction, assert_refuses_marked_lines};

/// FXC refuses a barrier in control flow that depends on the invocation (X3663), or on a value read from writable
/// memory (X4026). Browsers refuse both too.
///
/// See <https://github.com/microsoft/DirectXShaderCompiler/issues/1306> and <https://github.com/gioui/gio/pull/14>.
pub fn divergent_barriers(shader: &Shader<'_>) -> Vec<Span> {
    analyze(shader).divergent_barriers
}

/// FXC refuses a plain store that every invocation of a workgroup makes to the same address (X3694).
///
/// See <https://github.com/gfx-rs/naga/pull/1921>.
pub fn racing_stores(shader: &Shader<'_>) -> Vec<Span> {
    analyze(shader).racing_stores
}

#[derive(Default)]
struct Findings {
    divergent_barriers: Vec<Span>,
    racing_stores: Vec<Span>,
}

fn analyze(shader: &Shader<'_>) -> Findings {
    let mut findings = Findings::default();
    for (index, entry_point) in shader.module.entry_points.iter().enumerate() {
        if entry_point.stage != ShaderStage::Compute || entry_point.workgroup_size == [1; 3] {
            continue;
        }
        let mut varying_arguments = Vec::new();
        for argument in &entry_point.function.arguments {
            let is_uniform =
                matches!(argument.binding, Some(Binding::BuiltIn(BuiltIn::WorkGroupId | BuiltIn::NumWorkGroups)));
            varying_arguments.push(!is_uniform);
        }
        Call::new(shader, shader.entry_point(index), varying_arguments).run(false, &mut findings);
    }
    findings
}

/// The ways in which some invocations, but not all, may have left a block.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// By `break` or `continue`. The invocations meet again after the loop.
    from_loop: bool,
    /// By `return`. The invocations meet again in the caller.
    from_function: bool,
}

impl Exits {
    fn any(self) -> bool {
        self.from_loop || self.from_function
    }

    fn add(&mut self, other: Self) {
        self.from_loop |= other.from_loop;
        self.from_function |= other.from_function;
    }
}

/// One call of a function. Each call is analysed by itself, since FXC inlines them all.
struct Call<'a> {
    shader: &'a Shader<'a>,
    typed: TypedFunction<'a>,
    varying_arguments: Vec<bool>,
    varying_locals: HashSet<Handle<LocalVariable>>,
    uniform_results: HashSet<Handle<Expression>>,
    is_result_varying: bool,
    /// Those of the latest pass over the body.
    findings: Findings,
}

impl<'a> Call<'a> {
    fn new(shader: &'a Shader<'a>, typed: TypedFunction<'a>, varying_arguments: Vec<bool>) -> Self {
        Self {
            shader,
            typed,
            varying_arguments,
            varying_locals: HashSet::new(),
            uniform_results: HashSet::new(),
            is_result_varying: false,
            findings: Findings::default(),
        }
    }

    /// Goes over the body until no more locals turn out to vary. Returns whether the result varies.
    fn run(mut self, is_divergent: bool, findings: &mut Findings) -> bool {
        loop {
            let known = self.varying_locals.len();
            self.findings = Findings::default();
            self.block(&self.typed.function.body, is_divergent);
            // In divergent control flow every barrier is refused, whatever the locals hold.
            if is_divergent || self.varying_locals.len() == known {
                break;
            }
        }
        findings.divergent_barriers.append(&mut self.findings.divergent_barriers);
        findings.racing_stores.append(&mut self.findings.racing_stores);
        self.is_result_varying
    }

    fn block(&mut self, block: &Block, is_divergent: bool) -> Exits {
        let mut exits = Exits::default();
        for (statement, &span) in block.span_iter() {
            exits.add(self.statement(statement, span, is_divergent || exits.any()));
        }
        exits
    }

    fn statement(&mut self, statement: &Statement, span: Span, is_divergent: bool) -> Exits {
        let mut exits = Exits::default();
        match *statement {
            Statement::Block(ref block) => exits = self.block(block, is_divergent),
            Statement::If { condition, ref accept, ref reject } => {
                let is_divergent = is_divergent || self.varies(condition);
                exits.add(self.block(accept, is_divergent));
                exits.add(self.block(reject, is_divergent));
            }
            Statement::Switch { selector, ref cases } => {
                let is_divergent = is_divergent || self.varies(selector);
                for case in cases {
                    exits.add(self.block(&case.body, is_divergent));
                }
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                exits = self.block(body, is_divergent);
                self.block(continuing, is_divergent || exits.any());
                // Once some invocations have left, the whole of the next iteration is divergent.
                if !is_divergent && (exits.any() || break_if.is_some_and(|condition| self.varies(condition))) {
                    exits = self.block(body, true);
                    self.block(continuing, true);
                }
                exits.from_loop = false;
            }
            Statement::Break | Statement::Continue => exits.from_loop = is_divergent,
            Statement::Return { value } => {
                exits.from_function = is_divergent;
                self.is_result_varying |= is_divergent || value.is_some_and(|value| self.varies(value));
            }
            Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. } if is_divergent => {
                self.findings.divergent_barriers.push(span);
            }
            Statement::Store { pointer, value } => self.store(pointer, value, span, is_divergent),
            Statement::Call { function, ref arguments, result } => {
                let mut varying_arguments = Vec::new();
                for &argument in arguments {
                    // The callee may store anything through a pointer.
                    if let Some(local) = self.local_behind(argument) {
                        self.varying_locals.insert(local);
                    }
                    varying_arguments.push(is_divergent || self.varies(argument));
                }
                let callee = Call::new(self.shader, self.shader.function(function), varying_arguments);
                let result_varies = callee.run(is_divergent, &mut self.findings);
                if let Some(result) = result {
                    if result_varies {
                        self.uniform_results.remove(&result);
                    } else {
                        self.uniform_results.insert(result);
                    }
                }
            }
            _ => {}
        }
        exits
    }

    fn store(&mut self, pointer: Handle<Expression>, value: Handle<Expression>, span: Span, is_divergent: bool) {
        let is_conditional = is_divergent || self.varies(pointer);
        if let Some(local) = self.local_behind(pointer) {
            if is_conditional || self.varies(value) {
                self.varying_locals.insert(local);
            }
            return;
        }
        let ty = self.typed.type_of(pointer);
        let is_shared = matches!(ty.pointer_space(), Some(AddressSpace::Storage { .. } | AddressSpace::WorkGroup));
        if is_shared && !is_conditional && !ty.is_atomic_pointer(&self.shader.module.types) {
            self.findings.racing_stores.push(span);
        }
    }

    /// The local variable that an expression points into, if it is such a pointer.
    fn local_behind(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        match *self.typed.expression(pointer) {
            Expression::LocalVariable(local) => Some(local),
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => self.local_behind(base),
            _ => None,
        }
    }

    /// Whether a value can differ between invocations. A pointer varies if its indices do.
    fn varies(&self, handle: Handle<Expression>) -> bool {
        match *self.typed.expression(handle) {
            Expression::Literal(_)
            | Expression::Constant(_)
            | Expression::ZeroValue(_)
            | Expression::GlobalVariable(_)
            | Expression::LocalVariable(_)
            | Expression::ArrayLength(_)
            | Expression::WorkGroupUniformLoadResult { .. } => false,
            Expression::FunctionArgument(index) => self.varying_arguments[index as usize],
            Expression::CallResult(_) => !self.uniform_results.contains(&handle),
            Expression::Load { pointer } => self.varies(pointer) || self.holds_varying_data(pointer),
            Expression::AccessIndex { base: operand, .. }
            | Expression::Splat { value: operand, .. }
            | Expression::Swizzle { vector: operand, .. }
            | Expression::Unary { expr: operand, .. }
            | Expression::Relational { argument: operand, .. }
            | Expression::As { expr: operand, .. } => self.varies(operand),
            Expression::Access { base, index } => self.any_varies(&[base, index]),
            Expression::Binary { left, right, .. } => self.any_varies(&[left, right]),
            Expression::Select { condition, accept, reject } => self.any_varies(&[condition, accept, reject]),
            // A sampled texture cannot change within a dispatch.
            Expression::ImageLoad { image, coordinate, .. } if self.is_sampled(image) => self.varies(coordinate),
            Expression::Compose { ref components, .. } => self.any_varies(components),
            Expression::Math { arg, arg1, arg2, arg3, .. } => {
                self.varies(arg) || [arg1, arg2, arg3].into_iter().flatten().any(|operand| self.varies(operand))
            }
            _ => true,
        }
    }

    fn is_sampled(&self, image: Handle<Expression>) -> bool {
        matches!(self.typed.type_of(image), TypeInner::Image { class: ImageClass::Sampled { .. }, .. })
    }

    fn any_varies(&self, operands: &[Handle<Expression>]) -> bool {
        operands.iter().any(|&operand| self.varies(operand))
    }

    fn holds_varying_data(&self, pointer: Handle<Expression>) -> bool {
        if let Some(local) = self.local_behind(pointer) {
            return self.varying_locals.contains(&local);
        }
        match self.typed.type_of(pointer).pointer_space() {
            Some(AddressSpace::Uniform) => false,
            Some(AddressSpace::Storage { access }) => access.contains(StorageAccess::STORE),
            _ => true,
        }
    }
}

#[test]
fn a_barrier_is_refused_unless_all_invocations_provably_reach_it() {
    let source = "
        @group(0) @binding(0) var<uniform> rounds: u32;
        @group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;
        @group(0) @binding(2) var plan: texture_2d<u32>;
        fn uniform_count() -> u32 { return rounds + textureLoad(plan, vec2(rounds), 0).x; }
        fn written_count() -> u32 { return atomicLoad(&counter); }
        fn synchronize() {
            storageBarrier(); // refused
        }
        @compute @workgroup_size(64)
        fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
            if group.x >= uniform_count() { return; }
            for (var round = 0u; round < uniform_count(); round++) {
                for (var item = lane; item < written_count(); item += 64u) {}
                workgroupBarrier();
            }
            if lane == 0u { synchronize(); }
            if textureLoad(plan, vec2(lane), 0).x == 0u {
                workgroupBarrier(); // refused
            }
            var due = rounds;
            loop {
                workgroupBarrier(); // refused
                if due == 0u { break; }
                due = written_count();
            }
            workgroupBarrier();
            if group.x >= written_count() { return; }
            workgroupBarrier(); // refused
        }";
    assert_refuses_marked_lines(divergent_barriers, source);
}

#[test]
fn a_store_by_every_invocation_to_one_address_is_refused() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> sums: array<u32>;
        @compute @workgroup_size(64)
        fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
            sums[group.x] += 1u; // refused
            sums[lane] += 1u;
            if lane == 0u { sums[group.x] += 1u; }
        }
        @compute @workgroup_size(1)
        fn alone() {
            sums[0] += 1u;
        }";
    assert_refuses_marked_lines(racing_stores, source);
}
