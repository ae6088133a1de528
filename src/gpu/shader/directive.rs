//! Parses the lines of a shader that start with `#`. A table in docs/contributing.md says what each one means.

/// What a shader may do with a binding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
}

impl Access {
    const READ: Self = Self { reads: true, writes: false };

    fn parse(word: &str) -> Result<Self, String> {
        match word {
            "read" => Ok(Self::READ),
            "write" => Ok(Self { reads: false, writes: true }),
            "read_write" => Ok(Self { reads: true, writes: true }),
            _ => Err(format!("expected `read`, `write` or `read_write`, and found `{word}`")),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

/// The word that a binding's directive starts with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Column,
    Texture,
    Buffer,
    Uniform,
    Binding,
}

#[derive(Debug, PartialEq)]
pub enum Directive<'a> {
    Import(&'a str),
    /// `type_name` is the type of one element for a column or a texture, and else the type of the whole binding.
    Declare {
        keyword: Keyword,
        access: Access,
        name: &'a str,
        type_name: &'a str,
    },
}

/// A line without its comment.
pub fn code_of(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim()
}

/// Returns `None` for a line of plain WGSL, and says what is wrong with a directive that is malformed.
pub fn parse(line: &str) -> Result<Option<Directive<'_>>, String> {
    let Some(directive) = code_of(line).strip_prefix('#') else {
        return Ok(None);
    };
    let (word, rest) = split_word(directive);
    let keyword = match word {
        "import" => return Ok(Some(Directive::Import(rest))),
        "column" => Keyword::Column,
        "texture" => Keyword::Texture,
        "buffer" => Keyword::Buffer,
        "uniform" => Keyword::Uniform,
        "binding" => Keyword::Binding,
        _ => return Err(format!("there is no directive `#{word}`")),
    };
    let (access, declaration) = match keyword {
        Keyword::Uniform | Keyword::Binding => (Access::READ, rest),
        Keyword::Column | Keyword::Texture | Keyword::Buffer => {
            let (access, declaration) = split_word(rest);
            (Access::parse(access)?, declaration)
        }
    };
    let Some((name, type_name)) = declaration.split_once(':') else {
        return Err(format!("expected `name: Type`, and found `{declaration}`"));
    };
    Ok(Some(Directive::Declare { keyword, access, name: name.trim(), type_name: type_name.trim() }))
}

/// Splits off the first word.
fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
