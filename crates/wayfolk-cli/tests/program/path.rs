use serde_json::json;

use super::*;

#[test]
fn a_path_turns_at_the_corner_by_either_method() {
    for method in ["shortest", "corridor"] {
        let path = Sandbox::new().json(&format!("path ell.mesh --from 8,1 --to 1,0,8 --method {method}"));
        let points = json!([[8.0, 0.0, 1.0], [4.0, 0.0, 4.0], [1.0, 0.0, 8.0]]);
        assert_eq!(path, json!({ "outcome": "complete", "length": 10.0, "points": points }));
    }
}

#[test]
fn people_get_the_outcome_and_the_points() {
    let run = Sandbox::new().run("path ell.mesh --from 8,1 --to 1,8");
    assert_eq!(run.stdout, "complete, length 10\n  8,0,1\n  4,0,4\n  1,0,8\n");
}

#[test]
fn a_path_that_is_not_complete_says_why_with_status_3() {
    let sandbox = Sandbox::new();
    let partial = sandbox.json_with_status("path ell.mesh --from 1,1 --to 22,1", 3);
    assert_eq!((&partial["outcome"], &partial["reason"]), (&json!("partial"), &json!("disconnected")));
    assert_eq!(partial["points"][1], json!([8.0, 0.0, 1.0]));
    assert_eq!(sandbox.json_with_status("path ell.mesh --from 1,1 --to -9,1", 3)["reason"], "goal_off_map");
    assert_eq!(
        sandbox.json_with_status("path ell.mesh --from -9,1 --to 1,1", 3),
        json!({ "outcome": "start_off_map" })
    );
}

#[test]
fn one_way_file_serves_other_sizes() {
    let sandbox = Sandbox::new();
    sandbox.json("bake yard.obj -o yard.way");
    let query = "path yard.way --from -5,0,-2 --to 5,0,-2";
    let length = |flags| sandbox.json(&format!("{query} {flags}"))["length"].as_f64().unwrap();
    // Straight to the end of the wall and back is 20.85.
    assert!(20.85 < length("") && length("") + 0.5 < length("--radius 1"));
    assert_eq!(sandbox.json_with_status(&format!("{query} --radius 1.8"), 3)["reason"], "too_narrow");
    sandbox.assert_fails(&format!("{query} --height 0.1"), 1, "min_height");
}

#[test]
fn a_height_may_be_left_out_only_where_there_is_one_floor() {
    let sandbox = Sandbox::new();
    assert_near(&sandbox.json("path yard.obj --from -5,-5 --to -5,5")["length"], 10.0, 1e-6);
    sandbox.assert_fails("path yard.obj --from -5,-5 --to 7,-7", 1, "--to: there are floors at heights");
}

#[test]
fn a_file_of_queries_gets_a_line_for_each_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.csv", "\u{feff}from x,from z,to x,to z\r\n8,1,1,8\r\n\r\n-9 1 1 1\r\n1\t0\t1\t3\t0\t1");
    sandbox.write(
        "moving.scen",
        "version 1\n0\ta.map\t9\t9\t8\t1\t1\t8\t9\n0 a.map 9 9 -9 1 1 1 9\n0 a.map 9 9 1 1 3 1 9\n",
    );
    for file in ["plain.csv", "moving.scen"] {
        let run = sandbox.run(&format!("path ell.mesh --queries {file}"));
        let lengths = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["length"].as_f64());
        assert_eq!((run.status, lengths.collect::<Vec<_>>()), (0, vec![Some(10.0), None, Some(2.0)]), "{}", run.stderr);
    }
    sandbox.write("bad.txt", "8 1 1 8\n8 1 inf 8\n");
    sandbox.assert_fails("path ell.mesh --queries bad.txt", 1, "bad.txt: line 2: \"inf\" is not a finite number");
}
