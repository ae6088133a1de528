//! A parsed shader, and the ways in which the rules walk it.

use naga30::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga30::{Block, Expression, Function, Handle, Module, Span, Statement, TypeInner};

/// A rule returns the places in the source that break it.
pub type Rule = fn(&Shader<'_>) -> Vec<Span>;

pub struct Shader<'a> {
    source: &'a str,
    pub module: Module,
    info: ModuleInfo,
}

/// A function or an entry point, with the types of its expressions.
#[derive(Clone, Copy)]
pub struct TypedFunction<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    info: &'a FunctionInfo,
}

impl<'a> Shader<'a> {
    pub fn parse(source: &'a str) -> Self {
        let module =
            naga30::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        Self { source, module, info }
    }

    /// The lines of source that break a rule, each once and in order.
    pub fn offences(&self, rule: Rule) -> Vec<String> {
        let mut numbers = Vec::new();
        for span in rule(self) {
            numbers.push(span.location(self.source).line_number as usize);
        }
        numbers.sort_unstable();
        numbers.dedup();
        let mut lines = Vec::new();
        for number in numbers {
            lines.push(self.source.lines().nth(number - 1).unwrap().trim().to_owned());
        }
        lines
    }

    pub fn function(&self, handle: Handle<Function>) -> TypedFunction<'_> {
        TypedFunction { module: &self.module, function: &self.module.functions[handle], info: &self.info[handle] }
    }

    pub fn entry_point(&self, index: usize) -> TypedFunction<'_> {
        let function = &self.module.entry_points[index].function;
        TypedFunction { module: &self.module, function, info: self.info.get_entry_point(index) }
    }

    /// Every function and every entry point.
    pub fn functions(&self) -> Vec<TypedFunction<'_>> {
        let mut functions = Vec::new();
        for (handle, _) in self.module.functions.iter() {
            functions.push(self.function(handle));
        }
        for index in 0..self.module.entry_points.len() {
            functions.push(self.entry_point(index));
        }
        functions
    }
}

impl<'a> TypedFunction<'a> {
    pub fn expression(&self, handle: Handle<Expression>) -> &'a Expression {
        &self.function.expressions[handle]
    }

    pub fn span_of(&self, handle: Handle<Expression>) -> Span {
        self.function.expressions.get_span(handle)
    }

    pub fn type_of(&self, handle: Handle<Expression>) -> &'a TypeInner {
        self.info[handle].ty.inner_with(&self.module.types)
    }
}

/// Every statement of a block, with those of the blocks inside it.
pub fn statements_in(block: &Block) -> Vec<(&Statement, Span)> {
    let mut statements = Vec::new();
    for (statement, &span) in block.span_iter() {
        statements.push((statement, span));
        match statement {
            Statement::Block(inner) => statements.extend(statements_in(inner)),
            Statement::If { accept, reject, .. } => {
                statements.extend(statements_in(accept));
                statements.extend(statements_in(reject));
            }
            Statement::Loop { body, continuing, .. } => {
                statements.extend(statements_in(body));
                statements.extend(statements_in(continuing));
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    statements.extend(statements_in(&case.body));
                }
            }
            _ => {}
        }
    }
    statements
}

/// Asserts that a rule fires on exactly the lines that end in `// refused`, of which there has to be one.
#[track_caller]
pub fn assert_refuses_marked_lines(rule: Rule, source: &str) {
    let marked: Vec<_> = source.lines().map(str::trim).filter(|line| line.ends_with("// refused")).collect();
    assert!(!marked.is_empty());
    assert_eq!(Shader::parse(source).offences(rule), marked);
}
