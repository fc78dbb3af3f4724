//! Makes fuel a true bound on a rendering's time, memory and stack.
//!
//! The engine charges for a list's slots, not for what they share: thirty rounds of `a = [a, a]` cost almost
//! nothing, and then take gigabytes to print. So each value that is built or handed on pays for its whole size.

use super::{instructions, print, refusal};
use minijinja::machinery::{Instruction, Instructions};
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, State, Value, filters};

/// Room for the deepest data inside a group's items.
const MAX_DEPTH: usize = 80;
const BYTES_PER_FUEL: usize = 64;
// Names that no template can spell.
const WEIGH: &str = "#weigh";
const CONCAT: &str = "#concat";
const UNCACHED: u8 = !0;

pub fn install(env: &mut Environment) {
    env.add_filter(WEIGH, weigh);
    env.add_filter(CONCAT, print::concat);
    // These can make cycles, endless chains of lazy values, or quadratic work within one instruction.
    for name in ["namespace", "debug", "dict"] {
        env.remove_global(name);
    }
    for name in ["chain", "zip", "pprint"] {
        env.remove_filter(name);
    }
    env.remove_test("in");
    // Without its argument, an indent of any width.
    env.add_filter("tojson", |value: &Value| {
        filters::tojson(value, None, Kwargs::from_iter::<[(&str, Value); 0]>([]))
    });
}

/// A copy of the code that weighs values as it goes, and joins them as they would be printed.
pub fn metered<'s>(code: &Instructions<'s>) -> Instructions<'s> {
    use Instruction::*;
    let mut copy = Instructions::new(code.name(), code.source());
    let mut moved = Vec::new();
    let mut end = 0;
    for (at, step) in instructions(code) {
        let line = code.get_line(at).unwrap_or(0) as u16;
        let own =
            if matches!(step, StringConcat) { ApplyFilter(CONCAT, Some(2), UNCACHED) } else { step.clone() };
        moved.push(end);
        end = copy.add_with_line(own, line) + 1;
        if needs_weighing(step, code.get(at + 1)) {
            end = copy.add(ApplyFilter(WEIGH, Some(1), UNCACHED)) + 1;
        }
    }
    for at in 0..end {
        if let Some(
            Jump(to)
            | JumpIfFalse(to)
            | JumpIfFalseOrPop(to)
            | JumpIfTrueOrPop(to)
            | Iterate(to)
            | BuildMacro(_, to, _),
        ) = copy.get_mut(at)
        {
            *to = moved.get(*to as usize).copied().unwrap_or(end);
        }
    }
    copy
}

fn needs_weighing(step: &Instruction, next: Option<&Instruction>) -> bool {
    use Instruction::*;
    match step {
        Add | Mul | Slice | BuildList(_) | BuildTuple(_) | BuildMap(_) | ApplyFilter(..) => true,
        CallFunction(name, _) => *name == "range",
        LoadConst(value) => !value.is_kwargs() && value.len().is_some_and(|len| len > BYTES_PER_FUEL),
        Lookup(_) | GetAttr(_) | GetItem => !matches!(
            next,
            Some(GetAttr(_) | Emit | PushLoop(_) | JumpIfFalse(_) | ApplyFilter("length", ..))
        ),
        _ => false,
    }
}

fn weigh(state: &State, value: Value) -> Result<Value, Error> {
    charge(state, &value, 0)?;
    // Lazy values that wrap each other are as deep as their history.
    if value.kind() == ValueKind::Iterable { Ok(value.try_iter()?.collect()) } else { Ok(value) }
}

fn charge(state: &State, value: &Value, depth: usize) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(refusal("a value is nested too deeply"));
    }
    state.consume_fuel((1 + value.as_str().map_or(0, str::len) / BYTES_PER_FUEL) as u64)?;
    let Some(object) = value.as_object() else { return Ok(()) };
    if value.kind() == ValueKind::Map {
        let mut members = object.try_iter_pairs().into_iter().flatten().flat_map(<[Value; 2]>::from);
        members.try_for_each(|member| charge(state, &member, depth + 1))
    } else {
        object.try_iter().into_iter().flatten().try_for_each(|item| charge(state, &item, depth + 1))
    }
}
