//! `--fly`.

use super::{Sandbox, assert_near, block};

fn walled() -> Sandbox {
    let sandbox = Sandbox::new();
    let level =
        [block("ground", [0.0, -1.0, 0.0], [20.0, 0.0, 10.0]), block("wall", [9.0, 0.0, 0.0], [11.0, 4.0, 10.0])];
    sandbox.write("wall.obj", level.concat());
    sandbox
}

#[test]
fn a_flight_goes_over_a_wall_from_the_level_and_from_its_bake() {
    let (sandbox, trip) = (walled(), "--fly --from 2,1,5 --to 18,1,5");
    let flight = sandbox.json(&format!("path wall.obj {trip}"));
    assert_near(&flight["length"], 17.6, 0.5);
    sandbox.json("bake wall.obj -o bare.way");
    sandbox.assert_fails(&format!("path bare.way {trip}"), 1, "bake its level with --fly");

    sandbox.json("bake wall.obj -o air.way --fly");
    let info = sandbox.json("bake air.way -o air.way --radius 0.6");
    assert_eq!(info["airspace"]["cell"], 0.5);
    assert_eq!(sandbox.json(&format!("path air.way {trip}")), flight);
    assert_eq!(sandbox.json("path air.way --from 2,0,5 --to 5,0,5")["outcome"], "complete");
}

#[test]
fn why_explains_a_flight() {
    let sandbox = walled();
    let cause = |question: &str| sandbox.json(&format!("why wall.obj --fly {question}"))["cause"].clone();
    assert_eq!(cause("--from 2,1,5 --to 18,1,5"), "none");
    assert_eq!(cause("--from 2,1,5 --to 10,2,5"), "enclosed");
    assert_eq!(cause("--from 2,1,5 --to 18,1,5 --air-bounds 0,0,0 20,3,10"), "enclosed");
    assert_eq!(cause("--at 2,90,5"), "outside_airspace");
    sandbox.assert_fails("path wall.obj --fly --from 2,5 --to 18,5", 1, "needs its height");
}
