//! The JSON form, and registered subtrees.

use wayfolk_behavior::{Argument, Definition, Leaves, Tree, TreeSettings};
use wayfolk_core::{Rng, Value};

fn read(text: &str) -> Definition {
    Definition::read(text, &TreeSettings::default()).unwrap()
}

fn rooted(child: &str) -> String {
    format!(r#"{{"type": "root", "child": {child}}}"#)
}

#[test]
fn one_root_needs_no_list_and_keys_may_come_in_any_order() {
    let text = "\u{feff}{\r\n \"child\": {\"duration\": [1.0, 2e1], \"until\": {\"call\": \"Up\"}, \"type\": \"wait\"}, \"type\": \"root\"}";
    assert_eq!(read(text).to_mdsl().unwrap(), "root {\n    wait [1, 20] until(Up)\n}\n");
}

#[test]
fn the_extra_nodes_go_to_json_and_back() {
    let text = "root { resetting_sequence { reactive_selector { } loop [2] { delay [0.5] } timeout [9] { wait } \
        cooldown [3] { parallel_any { } } utility [0.25] { choice [Hunger, 2] { wait } } } }";
    let json = read(text).to_json();
    assert!(
        json.contains(
            r#"{"type":"utility","hysteresis":0.25,"children":[{"type":"choice","call":"Hunger","args":[2],"#
        )
    );
    assert_eq!(read(&json).to_mdsl().unwrap().split_whitespace().collect::<Vec<_>>().join(" "), text);
}

#[test]
fn an_argument_may_be_any_json_though_mdsl_cannot_hold_it() {
    let text = rooted(r#"{"type": "action", "call": "Go", "args": [{"$": "a b"}, [1, {"x": null}], "q\"q\""]}"#);
    let tree = Tree::from_json(&text).unwrap();
    assert_eq!(tree.calls()[0].arguments[0], Argument::Property("a b".into()));
    assert!(matches!(&tree.calls()[0].arguments[1], Argument::Literal(Value::List(items)) if items.len() == 2));
    assert_eq!(read(&text).to_mdsl().unwrap_err().message(), r#"`{"$":"a b"}` cannot be written in MDSL"#);
    assert!(read(&text).outline().contains(r#"action [Go, {"$":"a b"}, [1,{"x":null}], "q\"q\""]"#));
    for name in ["a] wait [b", "true", "12", "a//b", "{"] {
        assert!(read(&rooted(&format!(r#"{{"type": "action", "call": "{name}"}}"#))).to_mdsl().is_err(), "{name}");
    }
}

#[test]
fn a_typo_shows_its_line_a_caret_and_a_suggestion() {
    let error = Tree::from_json(&rooted("\n  {\"type\": \"wiat\"}")).unwrap_err().to_string();
    assert_eq!(
        error,
        "line 2, column 12: unknown type `wiat`; did you mean `wait`?\n2 |   {\"type\": \"wiat\"}}\n  |            ^^^^^^"
    );
    let mut leaves = Leaves::<()>::new();
    leaves.action("Patrol", |_, _| {});
    let error =
        Tree::from_json(&rooted("\n{\"type\": \"action\",\n\"call\": \"Partol\"}")).unwrap().bind(&leaves).unwrap_err();
    assert_eq!(
        (error.line(), error.column(), error.message()),
        (3, 9, "unknown action `Partol`; did you mean `Patrol`?")
    );
    let ignored = read(&rooted(r#"{"type": "wait", "duraton": 5}"#));
    assert_eq!(ignored.warnings()[0].message(), "unknown key `duraton`; did you mean `duration`?");
}

#[test]
fn each_malformed_tree_names_its_cause() {
    for (child, cause) in [
        (r#"{"type": "flip", "chlid": {"type": "wait"}}"#, "unknown key `chlid`; did you mean `child`?"),
        ("null", "expected a node"),
        ("{}", "no \"type\""),
        (r#"{"type": 4}"#, "a name in quotes"),
        (r#"{"type": "wait",}"#, "trailing comma"),
        (r#"{"type": "flip"}"#, "needs the key \"child\""),
        (r#"{"type": "race", "children": []}"#, "at least one child"),
        (r#"{"type": "race", "children": {}}"#, "a list of nodes"),
        (r#"{"type": "root", "child": {"type": "wait"}}"#, "cannot be inside"),
        (r#"{"type": "wait", "duration": 1.5}"#, "a whole number"),
        (r#"{"type": "wait", "duration": "5"}"#, "a whole number"),
        (r#"{"type": "wait", "duration": [1]}"#, "two ends"),
        (r#"{"type": "wait", "duration": [2, 1]}"#, "lesser number"),
        (r#"{"type": "wait", "while": "Up"}"#, "an object with a \"call\""),
        (r#"{"type": "wait", "while": {"call": "Up", "succeedOnAbort": "no"}}"#, "true or false"),
        (r#"{"type": "lotto", "weights": [], "children": [{"type": "wait"}]}"#, "it has 0 for 1"),
        (r#"{"type": "action"}"#, "needs the key \"call\""),
        (r#"{"type": "action", "call": ""}"#, "expected a name"),
        (r#"{"type": "action", "call": "Go", "args": 1}"#, "a list of arguments"),
        (r#"{"type": "action", "call": "Go", "args": [1e999]}"#, "finite"),
        (r#"{"type": "action", "call": "Go", "args": [{"$": 1}]}"#, "a property's name"),
        (r#"{"type": "branch"}"#, "needs a root's name"),
        (r#"{"type": "branch", "ref": "A", "exit": {"call": "B"}}"#, "no guard or callback"),
    ] {
        let error = Tree::from_json(&rooted(child)).unwrap_err();
        assert!(error.message().contains(cause), "{child}: {error}");
    }
    for (text, cause) in
        [("", "EOF"), ("[]", "needs one `root`"), (r#"{"type": "wait"}"#, "expected a `root`"), ("[] x", "trailing")]
    {
        assert!(Tree::from_json(text).unwrap_err().message().contains(cause), "{text}");
    }
}

#[test]
fn deep_nesting_is_refused_anywhere_and_the_deepest_allowed_tree_converts() {
    let nested = |levels| {
        rooted(&(r#"{"type":"all","children":["#.repeat(levels) + r#"{"type":"wait"}"# + &"]}".repeat(levels)))
    };
    assert!(Tree::from_json(&nested(100_000)).unwrap_err().message().contains("`max_depth`"));
    let brackets = "[".repeat(100_000) + &"]".repeat(100_000);
    for text in
        [&brackets, &"{".repeat(100_000), &rooted(&format!(r#"{{"type": "action", "call": "A", "args": {brackets}}}"#))]
    {
        assert!(Tree::from_json(text).is_err());
    }
    let mut settings = TreeSettings::default();
    settings.max_depth = u32::MAX;
    let deepest = Definition::read(&nested(1022), &settings).unwrap();
    assert_eq!(Definition::read(&deepest.to_mdsl().unwrap(), &settings).unwrap().to_json(), deepest.to_json());
}

#[test]
fn damaged_json_is_a_tree_or_an_error() {
    let (mut rng, marks) = (Rng::new(6), "{}[],:\"\\\r\né0- ".chars().collect::<Vec<_>>());
    let trees =
        include_str!("oracle/recorded.tsv").lines().map(|line| read(line.split('\t').next().unwrap()).to_json());
    let mut errors = 0;
    for json in trees.collect::<Vec<_>>().iter().cycle().take(3000) {
        let mut text: Vec<_> = json.chars().collect();
        let at = rng.next_u64() as usize % text.len();
        text[at] = marks[rng.next_u64() as usize % marks.len()];
        if let Err(error) = Definition::read(&String::from_iter(&text), &TreeSettings::default()) {
            assert!(error.line() <= 2 && error.to_string().ends_with('^'));
            errors += 1;
        }
    }
    assert!((1500..3000).contains(&errors), "{errors}");
}

#[test]
fn a_branch_takes_the_trees_own_root_before_a_registered_subtree() {
    let mut settings = TreeSettings::default();
    settings.register("A", "root { action [Registered] }").unwrap();
    settings.register("B", &rooted(r#"{"type": "branch", "ref": "A"}"#)).unwrap();
    let called =
        |text, settings: &TreeSettings| read(text).compile(settings).map(|tree| tree.calls()[0].name.to_string());
    assert_eq!(called("root { branch [B] }", &settings).unwrap(), "Registered");
    assert_eq!(called("root { branch [B] } root [A] { action [Own] }", &settings).unwrap(), "Own");
    assert!(
        called("root { branch [B] } root [A] { branch [B] }", &settings).unwrap_err().message().contains("leads back")
    );

    assert!(settings.unregister("A") && !settings.unregister("A"));
    let error = called("root { branch [B] }", &settings).unwrap_err().to_string();
    assert!(error.starts_with("subtree `B`, line 1, column 53: unknown root `A`"), "{error}");
    for text in ["", "root [C] { wait }", "root { wait } root { wait }"] {
        assert!(settings.register("C", text).unwrap_err().message().contains("with no name"));
    }
}

#[test]
fn validation_lets_a_branch_wait_for_its_subtree_but_not_lead_back_to_itself() {
    let validate = |text| read(text).validate(&TreeSettings::default()).map_err(|error| error.message().to_owned());
    assert_eq!(validate("root { branch [Later] }"), Ok(()));
    assert!(validate("root { branch [A] } root [A] { branch [A] }").unwrap_err().contains("leads back"));
    assert!(validate("root [A] { wait }").unwrap_err().contains("needs one `root`"));
}
