//! What MDSL accepts, and how it reports what it does not.

use wayfolk_behavior::{Argument, Definition, Leaves, Status, Tree, TreeSettings};
use wayfolk_core::{Rng, Value};

fn fault(text: &str) -> String {
    Tree::from_mdsl(text).unwrap_err().message().to_owned()
}

#[test]
fn a_typo_shows_its_line_a_caret_and_a_suggestion() {
    let error = Tree::from_mdsl("\u{feff}root {\r\n\t/* é */ sequense { wait }\r\n}").unwrap_err();
    let expected = "line 2, column 10: unknown keyword `sequense`; did you mean `sequence`?\n\
                    2 |  /* é */ sequense { wait }\n  |          ^^^^^^^^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn names_and_arguments_are_checked_when_binding() {
    let mut leaves = Leaves::<()>::new();
    leaves.action("Patrol", |_, _| Status::Running);
    leaves.action("Jump", |_, _| Status::Running).check(|_| Err("too high".into()));
    let bind = |text| Tree::from_mdsl(text).unwrap().bind(&leaves).map(drop).map_err(|error| error.to_string());
    let starts = |text, start: &str| assert!(bind(text).unwrap_err().starts_with(start), "{:?}", bind(text));
    starts("root {\n action [Partol] }", "line 2, column 10: unknown action `Partol`; did you mean `Patrol`?");
    starts("root { wait while(Patrol) }", "line 1, column 19: `Patrol` is an action, and a condition is needed here");
    starts("root { action [Jump 9] }", "line 1, column 16: `Jump`: too high");
    assert_eq!(bind("root { wait entry(Patrol) } root [Unused] { action [Missing] }"), Ok(()));
}

#[test]
fn arguments_split_by_commas_or_spaces_and_strings_keep_comment_marks() {
    let tree = Tree::from_mdsl("root { // one\n action [Say 1e2, \"a /* b */ // \\\"c\" null $x,] /* two\r\n */ }");
    let literal = |value: Value| Argument::Literal(value);
    let expected = [
        literal(100.0.into()),
        literal("a /* b */ // \"c".into()),
        literal(Value::Null),
        Argument::Property("x".into()),
    ];
    assert_eq!(*tree.unwrap().calls()[0].arguments, expected);
}

#[test]
fn each_malformed_tree_names_its_cause() {
    for (text, cause) in [
        ("", "needs one `root"),
        ("wait", "expected `root`"),
        ("root { wait", "`{` is never closed"),
        ("root { wait } }", "expected `root`, but found `}`"),
        ("root { wait wait }", "takes one child, but has 2"),
        ("root { race { } }", "at least one child"),
        ("root { root { wait } }", "cannot be inside"),
        ("root { wait } root { wait }", "only one root"),
        ("root { wait } root [A] { wait } root [A] { wait }", "two roots are named `A`"),
        ("root { wait [1.5] }", "a whole number"),
        ("root { wait [-1] }", "a whole number"),
        ("root { wait [2, 1] }", "lesser number"),
        ("root { wait [1, 2, 3] }", "two ends"),
        ("root { wait [0, 4000000000] }", "differ by at most"),
        ("root { lotto [1] { wait wait } }", "it has 1 for 2"),
        ("root { action }", "needs a function's name"),
        ("root { action [\"Go\"] }", "no quotes"),
        ("root { action [Go, TRUE] }", "found `TRUE`"),
        ("root { action [Go, 1e999] }", "finite"),
        ("root { action [Go }", "an argument or `]`"),
        ("root { action [Go, \"far] }", "string is never closed"),
        ("root { /* wait }", "comment is never closed"),
        ("root { wait while(A) while(B) }", "only one `while`"),
        ("root { wait until(A) then stop }", "`succeed` or `fail`"),
        ("root { branch [A] while(B) }", "no guard or callback"),
        ("root { banana }", "the nearest known one is"),
        ("rot { wait }", "did you mean `root`?"),
        ("root { all whlie(A) { wait } }", "did you mean `while`?"),
        ("root { timeout { wait } }", "needs a time"),
        ("root { delay [-1] }", "0 or more"),
        ("root { utility { wait } }", "must be a `choice`"),
        ("root { branch [Chace] } root [Chase] { wait }", "did you mean `Chase`?"),
        ("root { branch [A] } root [A] { flip { branch [B] } } root [B] { branch [A] }", "`A` leads back to itself"),
    ] {
        assert!(fault(text).contains(cause), "{text}: {}", fault(text));
    }
}

#[test]
fn deep_nesting_and_runaway_branches_are_refused() {
    assert!(fault(&format!("root {{ {}", "flip { ".repeat(100_000))).contains("`max_depth`"));
    assert!(fault(&format!("root {}", "{".repeat(100_000))).contains("expected a node"));
    let linked = |count, body: &str| {
        let roots = (0..count).map(|n| format!("root [R{n}] {{ {} }}", body.replace('#', &(n + 1).to_string())));
        format!("root {{ branch [R0] }} {} root [R{count}] {{ wait }}", roots.collect::<String>())
    };
    assert!(fault(&linked(100, "all { branch [R#] branch [R#] }")).contains("`max_nodes`"));
    assert!(fault(&linked(50_000, "branch [R#]")).contains("`max_depth`"));
}

#[test]
fn the_deepest_tree_that_can_be_allowed_runs() {
    let text = format!("root {{ {} wait {} }}", "all until(Never) { ".repeat(1022), "} ".repeat(1022));
    let mut settings = TreeSettings::default();
    settings.max_depth = u32::MAX;
    let mut leaves = Leaves::new();
    leaves.condition("Never", |_, _| false);
    let tree = Definition::read(&text, &settings).unwrap().compile(&settings).unwrap();
    let mut runner = tree.bind(&leaves).unwrap().runner(0);
    assert_eq!(runner.tick(&mut (), &(), 0.0), Ok(Status::Running));
    assert_eq!(runner.snapshot().to_string().lines().count(), 1024);
}

#[test]
fn a_damaged_text_is_a_tree_or_an_error_within_it() {
    let mut rng = Rng::new(5);
    let marks: Vec<_> = "{}[](),\"\\/*$\r\né0 ".chars().collect();
    for line in include_str!("oracle/recorded.tsv").lines().cycle().take(5000) {
        let mut text: Vec<_> = line.split('\t').next().unwrap().chars().collect();
        for _ in 0..2 {
            let at = rng.next_u64() as usize % text.len();
            text[at] = marks[rng.next_u64() as usize % marks.len()];
        }
        if let Err(error) = Tree::from_mdsl(&String::from_iter(&text)) {
            assert!(error.line() <= 3 && error.column() <= text.len() + 1 && error.to_string().ends_with('^'));
        }
    }
}
