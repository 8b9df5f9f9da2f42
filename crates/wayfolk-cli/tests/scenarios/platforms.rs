//! `[[platform]]`, and agents that fly.

use wayfolk::{DVec3, EventKind, SharedMap};
use wayfolk_tools::Loader;

use crate::scenarios::trace::on_field;
use crate::scenarios::{Folder, HEAD, example, messages, recording, report};

#[test]
fn in_the_harbour_all_arrive_and_nobody_overlaps_or_leaves_the_ground() {
    let (mut world, mut scenario) = Loader::default().scenario::<SharedMap>(example("harbour")).unwrap();
    // Each with its height, and its least x and z and its greatest: the two quays, and the cliff.
    let land = [(0.0, [0.0, 26.0, 16.0, 52.0]), (0.0, [42.0, 0.0, 72.0, 22.0]), (7.0, [42.0, 0.0, 72.0, 9.0])];
    let decks = [[-7.0, -3.5, 7.0, 3.5], [-3.5, -2.5, 3.5, 2.5]];
    let is_on = |at: DVec3, y: f64, [x0, z0, x1, z1]: [f64; 4]| {
        (at.y - y).abs() < 0.2 && (x0 - 0.1..x1 + 0.1).contains(&at.x) && (z0 - 0.1..z1 + 0.1).contains(&at.z)
    };
    let (mut arrivals, mut nearest, mut farthest_gull) = (0, f64::MAX, 0.0);
    while !scenario.is_over() {
        scenario.step(&mut world).unwrap();
        let points: Vec<_> = world.agents().map(|agent| agent.pose().0).collect();
        for (nth, &at) in points[..50].iter().enumerate() {
            let mut aboard = world.platforms().zip(decks).map(|((_, pose), deck)| is_on(pose.to_local(at), 0.0, deck));
            assert!(
                aboard.any(|is| is) || land.iter().any(|&(y, area)| is_on(at, y, area)),
                "{at} at {}",
                world.time()
            );
            // The first step parts those that began too close together.
            let others = points[..nth].iter().filter(|_| world.time() > 1.0);
            nearest = others.map(|other| other.distance(at)).chain([nearest]).min_by(f64::total_cmp).unwrap();
        }
        let apart = points[50..54].iter().map(|gull| gull.distance(points[0]));
        farthest_gull = apart.chain([farthest_gull]).max_by(f64::total_cmp).unwrap();
        for event in world.events() {
            assert!(
                !matches!(event.kind, EventKind::Displaced | EventKind::Failed(_)),
                "{event:?} at {}",
                world.time()
            );
            arrivals += u32::from(event.kind == EventKind::Arrived { fallback: false });
        }
    }
    println!("nearest {nearest:.3}, farthest gull {farthest_gull:.1}");
    assert!(arrivals == 50 && nearest > 0.76 && farthest_gull < 16.0, "{arrivals} {nearest} {farthest_gull}");
}

#[test]
fn a_replay_has_each_platform_s_shape_and_poses() {
    let folder = Folder::empty();
    folder.write("raft.obj", "v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n");
    let raft = "[[platform]]\nfile = 'raft.obj'\nroute = [[32.1, 0, 9], [42.1, 0, 9]]\nspeed = 2\npause = 6\n";
    let rider = "[[agent]]\nat = [28, 0, 9]\norder = { go_to = [32.1, 0, 9] }\n";
    let result = report(&folder.run([HEAD, raft, rider].concat(), &["--html", "replay.html"]));
    assert!((result["agents"][0]["position"][0].as_f64().unwrap() - 40.1).abs() < 0.01, "{result}");
    let platform = &recording(&folder.read("replay.html"))["platforms"][0];
    let poses = super::floats(&platform["poses"]);
    assert_eq!((super::floats(&platform["triangles"]).len(), poses[0], poses[poses.len() - 9]), (18, 32.1, 40.1));
}

#[test]
fn a_flier_goes_over_an_obstacle_that_comes_while_it_flies() {
    let trace = on_field(
        "agent = [{ name = 'bird', at = [5, 1, 15], flies = true, speed = 4, order = { go_to = [25, 1, 15] } }]
         obstacle = [{ name = 'hedge', at = [15, 0, 15], size = [1, 3, 28], present = false }]
         change = [{ time = 0.5, add = 'hedge' }]",
    );
    let track = trace.walk("bird");
    assert!(track.iter().all(|at| (at.x - 15.0).abs() > 0.5 || at.y > 3.39));
    assert!(track[track.len() - 1].distance(DVec3::new(25.0, 1.0, 15.0)) < 0.01);
}

#[test]
fn mistakes_are_named() {
    let platform = "[[platform]]\nfile = 'floor.obj'\nroute = [[0, 0, 0], [1, 0, 0]]\n";
    for (tables, words) in [
        (format!("{platform}pause = [1, 2, 3]"), "one for each point of the `route`"),
        (format!("{platform}speed = 0"), "`speed`"),
        (platform.replace("floor.obj", "gone.obj"), "gone.obj"),
        (platform.replace("[[0, 0, 0], [1, 0, 0]]", "[]"), "`route`"),
        ("[[agent]]\nat = [4, 1, 4]\naltitude = [1, 2]".into(), "needs `flies = true`"),
        ("[[agent]]\nat = [4, 1, 4]\nflies = true\naltitude = [3, 2]".into(), "the least height"),
    ] {
        let output = Folder::empty().run([HEAD, &tables].concat(), &[]);
        assert!(!output.status.success() && messages(&output).contains(words), "{}", messages(&output));
    }
}
