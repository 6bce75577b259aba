//! Limits Godot's Rust bindings to the classes in `rust/extension/godot_classes.txt`, as a build
//! profile does for godot-cpp. Cargo without xtask generates them all, which only takes longer.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{files, workspace};

pub const LIST: &str = "rust/extension/godot_classes.txt";

/// Makes a Cargo command that builds the extension use the listed classes.
pub fn limit(cargo: &mut Command) -> Result<()> {
    let list = files::read_text(&workspace::path(LIST))?;
    // gdext watches the file's path, and not its content. Change the number when `trim` changes.
    let name = format!("godot-api/4.4-1-{:.16x}.json", Sha256::digest(&list));
    let path = workspace::cache()?.join(name);
    if !path.is_file() {
        let mut api =
            serde_json::from_str(&gdextension_api::version_4_4::load_extension_api_json())?;
        let names = list.lines().map(str::trim);
        trim(
            &mut api,
            names.filter(|name| !name.is_empty() && !name.starts_with('#')),
        )?;
        files::write(&path, api.to_string())?;
    }
    cargo.args([
        "--no-default-features",
        "--features",
        "tangible/listed-classes",
    ]);
    cargo.env("GDRUST_GODOT_API_JSON", path);
    Ok(())
}

/// Leaves in Godot's description of its API the wanted classes, their ancestors, and only those
/// members that name no other class.
fn trim<'a>(api: &mut Value, wanted: impl Iterator<Item = &'a str>) -> Result<()> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let parents: BTreeMap<String, Option<String>> = items(&mut api["classes"])
        .filter_map(|class| Some((text(&class["name"])?, text(&class["inherits"]))))
        .collect();
    let mut dropped: BTreeSet<&str> = parents.keys().map(String::as_str).collect();
    for name in wanted {
        let mut next = Some(name);
        while let Some(name) = next {
            dropped.remove(name);
            next = parents
                .get(name)
                .with_context(|| format!("{LIST} names {name}, which is no class of Godot 4.4"))?
                .as_deref();
        }
    }

    let retain = |list: Option<&mut Value>, key| {
        if let Some(Value::Array(list)) = list {
            list.retain(|item| !mentions(item, key, &dropped));
        }
    };
    retain(api.get_mut("singletons"), "type");
    retain(api.get_mut("native_structures"), "format");
    if let Value::Array(classes) = &mut api["classes"] {
        classes.retain(|class| !class["name"].as_str().is_some_and(|n| dropped.contains(n)));
    }
    for class in items(&mut api["classes"]) {
        for members in ["methods", "signals", "properties"] {
            retain(class.get_mut(members), "type");
        }
    }
    remove_descriptions(api);
    Ok(())
}

fn items(array: &mut Value) -> impl Iterator<Item = &mut Value> {
    array.as_array_mut().into_iter().flatten()
}

/// Whether the text under any `key` in `value`, such as `enum::Mesh.ArrayType`, names one of
/// `classes`.
fn mentions(value: &Value, key: &str, classes: &BTreeSet<&str>) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| mentions(item, key, classes)),
        Value::Object(fields) => fields.iter().any(|(name, field)| match field.as_str() {
            Some(text) => {
                let mut words = text.split(|letter: char| !letter.is_alphanumeric());
                name == key && words.any(|word| classes.contains(word))
            }
            None => mentions(field, key, classes),
        }),
        _ => false,
    }
}

/// They become doc comments, which only slow this build down.
fn remove_descriptions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_descriptions),
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("description"));
            fields.values_mut().for_each(remove_descriptions);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_class_keeps_its_ancestors_and_loses_the_methods_that_need_others() -> Result<()> {
        let method = |name, kind| json!({"name": name, "arguments": [{"type": kind}]});
        let kept = method("add_child", "Node");
        let mut api = json!({
            "classes": [
                {"name": "Object", "description": "The base."},
                {"name": "Node", "inherits": "Object", "methods": [
                    kept, method("ease", "enum::Tween.EaseType"), method("all", "typedarray::Tween"),
                ]},
                {"name": "Tween", "inherits": "Object"},
            ],
            "singletons": [{"name": "Tweens", "type": "Tween"}],
        });
        let error = trim(&mut api, ["Nod"].into_iter()).unwrap_err();
        assert!(error.to_string().contains("names Nod,"), "{error}");

        trim(&mut api, ["Node"].into_iter())?;
        let node = json!({"name": "Node", "inherits": "Object", "methods": [kept]});
        assert_eq!(
            api,
            json!({"classes": [{"name": "Object"}, node], "singletons": []})
        );
        Ok(())
    }
}
