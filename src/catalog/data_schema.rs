//! A kind's JSON Schema, held to what can be checked in bounded time and stack.

use crate::model::{Error, Result};
use jsonschema::{PatternOptions, Validator};
use serde_json::Value;
use std::collections::HashMap;

/// How many subschemas may apply to one value, and how deeply they may nest on it.
const MOST_APPLIED: usize = 1000;
const MOST_NESTED: usize = 16;
const MOST_EXPLAINED: usize = 2000;
const MOST_PATTERNS: usize = 100;
const PATTERN_BYTES: usize = 512 * 1024;

pub struct DataSchema {
    validator: Validator,
    /// Whether an error can say which rule failed. The validator then lists why each alternative failed
    /// as well, which takes exponential time and memory where alternatives recur.
    explains: bool,
}

impl DataSchema {
    pub fn compile(schema: &Value) -> Result<Self> {
        let shape = Shape::of(schema);
        shape.check()?;
        let explains = shape.has_small_alternatives();
        let patterns = PatternOptions::regex().size_limit(PATTERN_BYTES).dfa_size_limit(PATTERN_BYTES);
        jsonschema::options()
            .offline()
            .with_pattern_options(patterns)
            .build(schema)
            .map(|validator| Self { validator, explains })
            .map_err(|error| {
                Error::invalid(
                    format!(
                        "schema is not valid at \"{}\": {:.300}",
                        error.instance_path(),
                        error.to_string()
                    ),
                    "Pass a JSON Schema. Its patterns can't use lookaround or backreferences.",
                )
            })
    }

    /// The error names the place and the rule but not the value, as errors are logged.
    pub fn check(&self, kind: &str, data_json: &str) -> Result<()> {
        let data = serde_json::from_str(data_json).map_err(|error| {
            Error::invalid(format!("data: {error}"), "Pass very large numbers as strings.")
        })?;
        if self.validator.is_valid(&data) {
            return Ok(());
        }
        let error = self.explains.then(|| self.validator.validate(&data).err()).flatten();
        let (place, cause) = error
            .map(|error| (error.instance_path().to_string(), format!(": {}", error.masked())))
            .unwrap_or_default();
        Err(Error::invalid(
            format!("data{place:.200} does not match the schema of kind \"{kind}\"{cause:.300}"),
            "Correct the data, or change the schema with notify.define_kind().",
        ))
    }
}

/// Every object in a schema. A reference can point at any of them, so each counts as a subschema.
struct Shape<'a> {
    root: &'a Value,
    objects: Vec<&'a Value>,
}

#[derive(Clone, Copy)]
struct Cost {
    applied: usize,
    nested: usize,
}

impl<'a> Shape<'a> {
    fn of(root: &'a Value) -> Self {
        let (mut objects, mut pending) = (Vec::new(), vec![root]);
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => {
                    objects.push(value);
                    pending.extend(members.values());
                }
                _ => {}
            }
        }
        Self { root, objects }
    }

    fn check(&self) -> Result<()> {
        let (mut costs, mut patterns) = (HashMap::new(), 0);
        let id = if self.root["$schema"].as_str().is_some_and(|draft| draft.contains("draft-04")) {
            "id"
        } else {
            "$id"
        };
        for &object in &self.objects {
            // These change what a reference means, out of sight of `target`.
            let rebases = object[id].is_string() && !std::ptr::eq(object, self.root);
            if rebases || object["$dynamicRef"].is_string() || object["$recursiveRef"].is_string() {
                let message = "schema has a dynamic reference or a nested $id";
                return Err(Error::invalid(
                    message,
                    "Use plain references, such as {\"$ref\": \"#/$defs/name\"}.",
                ));
            }
            patterns += usize::from(object["pattern"].is_string());
            patterns += object["patternProperties"].as_object().map_or(0, |members| members.len());
            self.cost(object, 0, &mut costs)?;
        }
        if patterns > MOST_PATTERNS {
            return Err(Error::limit(format!("schema has more than {MOST_PATTERNS} patterns"), "Use fewer."));
        }
        Ok(())
    }

    /// Whether every anyOf and oneOf, with its references written out, is of a modest size.
    fn has_small_alternatives(&self) -> bool {
        let alternatives = self.objects.iter().flat_map(|object| [object.get("anyOf"), object.get("oneOf")]);
        let (mut pending, mut size): (Vec<_>, _) = (alternatives.flatten().collect(), 0);
        while let Some(value) = pending.pop().filter(|_| size <= MOST_EXPLAINED) {
            let objects = Shape::of(value).objects;
            size += objects.len() + 1;
            pending.extend(objects.iter().filter_map(|object| self.target(object["$ref"].as_str()?).ok()));
        }
        size <= MOST_EXPLAINED
    }

    fn cost(&self, schema: &'a Value, depth: usize, known: &mut HashMap<*const Value, Cost>) -> Result<Cost> {
        let too_deep = || {
            let message = format!("schema's references loop, or nest more than {MOST_NESTED} deep");
            Error::invalid(message, "A schema may refer to itself only beneath a property or an item.")
        };
        if let Some(cost) = known.get(&std::ptr::from_ref(schema)) {
            return Ok(*cost);
        }
        if depth > MOST_NESTED {
            return Err(too_deep());
        }
        let mut cost = Cost { applied: 1, nested: 0 };
        for inner in self.applied_in_place(schema)? {
            let inner = self.cost(inner, depth + 1, known)?;
            cost = Cost { applied: cost.applied + inner.applied, nested: cost.nested.max(inner.nested + 1) };
        }
        if cost.nested > MOST_NESTED {
            return Err(too_deep());
        }
        if cost.applied > MOST_APPLIED {
            let message = format!("schema applies more than {MOST_APPLIED} subschemas to one value");
            return Err(Error::limit(message, "Simplify its allOf, anyOf and oneOf."));
        }
        known.insert(schema, cost);
        Ok(cost)
    }

    /// The subschemas that apply to the same value as `schema` does.
    fn applied_in_place(&self, schema: &'a Value) -> Result<Vec<&'a Value>> {
        let single = ["not", "if", "then", "else"].into_iter().filter_map(|key| schema.get(key));
        let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
        let maps = ["dependentSchemas", "dependencies"].into_iter().filter_map(|key| schema[key].as_object());
        let target = schema["$ref"].as_str().map(|reference| self.target(reference)).transpose()?;
        Ok(single.chain(lists.flatten()).chain(maps.flat_map(|map| map.values())).chain(target).collect())
    }

    fn target(&self, reference: &str) -> Result<&'a Value> {
        let found = reference.strip_prefix('#').and_then(|fragment| {
            let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
            let mut anchored = self.objects.iter().copied().filter(|object| object["$anchor"] == *fragment);
            self.root.pointer(&fragment).or_else(|| anchored.next().filter(|_| anchored.next().is_none()))
        });
        found.ok_or_else(|| {
            let message = format!("schema refers to \"{reference:.100}\", which is not within it");
            Error::invalid(message, "Only local references work: put the target in $defs.")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::DataSchema;
    use serde_json::json;

    #[test]
    fn recursion_that_forks_stays_quick_on_the_deepest_data() {
        let down = json!({ "properties": { "a": { "$ref": "#" } } });
        let also_down = json!({ "properties": { "a": { "$ref": "#" } }, "minProperties": 0 });
        let nested = |leaf| format!("{}{leaf}{}", r#"{"a": "#.repeat(62), "}".repeat(62));
        for mut schema in [
            json!({ "allOf": [down, also_down] }),
            json!({ "anyOf": [down, also_down] }),
            json!({ "oneOf": [down, { "allOf": [also_down, { "required": ["b"] }] }] }),
            json!({ "anyOf": [down, also_down], "unevaluatedProperties": false }),
            json!({ "allOf": [{ "allOf": [{ "anyOf": [down, also_down] }], "unevaluatedProperties": false }], "unevaluatedProperties": false }),
            json!({ "allOf": [down, also_down], "unevaluatedProperties": false }),
            json!({ "if": down, "then": also_down, "else": down }),
        ] {
            schema["type"] = "object".into();
            let compiled = DataSchema::compile(&schema).unwrap();
            assert!(compiled.check("k", &nested("{}")).is_ok(), "{schema}");
            assert!(compiled.check("k", &nested("1")).is_err(), "{schema}");
            // Here the fault is found only after a long walk that succeeds.
            let recurring = schema.to_string().replace('#', "#/allOf/0");
            let late = format!(r#"{{"allOf": [{recurring}, {{"required": ["z"]}}]}}"#);
            let late = DataSchema::compile(&serde_json::from_str(&late).unwrap()).unwrap();
            assert!(late.check("k", &nested("{}")).is_err(), "{schema}");
        }
    }
}
