//! What a template may consist of, checked when it is compiled.

use super::instructions;
use crate::model::limits::CODE_BYTES;
use minijinja::machinery::{Instruction, Instructions, Token, tokenize};
use minijinja::{Environment, Error, tests};

// The parser recurses on each operator, bracket, enclosing block and `elif`, so these bound its stack.
const MAX_TAG_TOKENS: usize = 200;
const MAX_BRACKETS: usize = 12;
const MAX_BLOCKS: usize = 16;
const MAX_BRANCHES: usize = 64;

/// A line and what is wrong there.
pub type Fault = (Option<usize>, String);

pub fn syntax(error: Error) -> Fault {
    (error.line(), error.detail().map_or_else(|| error.kind().to_string(), String::from))
}

/// Runs before the parser, which is only safe on what passes.
pub fn check_tokens(source: &str) -> Result<(), Fault> {
    if source.len() > CODE_BYTES {
        return Err((None, format!("it is over {} KiB", CODE_BYTES >> 10)));
    }
    let mut tag = Vec::new();
    let mut blocks = Vec::new();
    for token in tokenize(source, false, Default::default()) {
        let (token, span) = token.map_err(syntax)?;
        let at = |cause| (Some(span.start_line.into()), cause);
        match token {
            Token::TemplateData(_) => {}
            Token::VariableEnd | Token::BlockEnd => {
                check_expression(&tag).and_then(|()| check_statement(&tag, &mut blocks)).map_err(at)?;
                tag.clear();
            }
            _ if tag.len() == MAX_TAG_TOKENS => {
                return Err(at(format!("a tag has over {MAX_TAG_TOKENS} words and symbols")));
            }
            _ => tag.push(token),
        }
    }
    check_expression(&tag).map_err(|cause| (None, cause))
}

fn check_expression(tag: &[Token]) -> Result<(), String> {
    let mut brackets = 0usize;
    for token in tag {
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => brackets += 1,
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                brackets = brackets.saturating_sub(1)
            }
            _ => {}
        }
        if brackets > MAX_BRACKETS {
            return Err(format!("brackets are nested over {MAX_BRACKETS} deep"));
        }
    }
    // The compiler works out `[1] * 99999999` by itself, where no fuel is counted.
    let has_list =
        tag.windows(2).any(|pair| matches!(pair[1], Token::BracketOpen) && !ends_operand(&pair[0]));
    if has_list && tag.iter().any(|token| matches!(token, Token::Mul)) {
        return Err("a list and * can't be in one tag; set the list in a tag of its own".into());
    }
    Ok(())
}

/// Whether a `[` after this token takes an item, rather than starting a list.
fn ends_operand(token: &Token) -> bool {
    const BEFORE_VALUES: [&str; 9] = ["and", "or", "not", "in", "if", "elif", "else", "autoescape", "do"];
    match token {
        Token::Ident(word) => !BEFORE_VALUES.contains(word),
        token => matches!(token, Token::ParenClose | Token::BracketClose),
    }
}

/// `blocks` holds, for each open block, how many branches it has had.
fn check_statement(tag: &[Token], blocks: &mut Vec<usize>) -> Result<(), String> {
    let [Token::BlockStart, Token::Ident(word), rest @ ..] = tag else { return Ok(()) };
    match *word {
        "include" | "import" | "from" | "extends" | "block" => {
            return Err(format!("{{% {word} %}} is not available; put what templates share in a layout"));
        }
        "set"
            if rest.iter().take_while(|t| !matches!(t, Token::Pipe)).any(|t| matches!(t, Token::Assign)) => {}
        "if" | "for" | "with" | "set" | "filter" | "macro" | "call" | "autoescape" => blocks.push(1),
        "elif" => blocks.last_mut().into_iter().for_each(|branches| *branches += 1),
        word if word.starts_with("end") => drop(blocks.pop()),
        _ => {}
    }
    if blocks.len() > MAX_BLOCKS {
        return Err(format!("blocks are nested over {MAX_BLOCKS} deep"));
    }
    if blocks.iter().sum::<usize>() > MAX_BRANCHES {
        return Err(format!("there are over {MAX_BRANCHES} branches in a row"));
    }
    Ok(())
}

/// The engine looks names up only when it reaches them, which is too late to tell the author.
pub fn check_names(code: &Instructions, env: &Environment) -> Result<(), Fault> {
    let state = env.empty_state();
    let stored: std::collections::HashSet<&str> = instructions(code)
        .filter_map(|(_, step)| if let Instruction::StoreLocal(name) = step { Some(*name) } else { None })
        .chain(["range", "loop", "caller"])
        .collect();
    for (at, step) in instructions(code) {
        let cause = match *step {
            Instruction::ApplyFilter(name, ..) if !tests::is_filter(&state, name) => {
                format!("there is no filter named \"{name}\"")
            }
            Instruction::PerformTest(name, ..) if !tests::is_test(&state, name) => {
                format!("there is no test named \"{name}\"")
            }
            Instruction::CallFunction(name, _) if !stored.contains(name) => {
                format!("there is no function named \"{name}\"")
            }
            // `loop.changed(loop)` would also make a cycle that is never freed.
            Instruction::CallMethod(name, _) if name != "cycle" => {
                format!("there is no method named \"{name}\"; use a filter, as in name | upper")
            }
            _ => continue,
        };
        return Err((code.get_line(at), cause));
    }
    Ok(())
}
