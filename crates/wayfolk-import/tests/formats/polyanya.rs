use wayfolk_core::Up;

use super::*;

pub const VERSION_2: &str =
    "mesh\n2\n4 2\n0 0 2 0 -1\n3 0 2 0 -1\n3 2 2 1 -1\n0 2 2 1 -1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n";

/// Three unit squares in a row. A fence parts the first two, and the third is an obstacle.
pub const VERSION_3: &str = "mesh\n3\n8 3 // vertices, faces\n0 0\n1 0\n2 0\n3 0\n0 1\n1 1\n2 1\n3 1\n\
    1 4 1 2 6 5  0 0 -2 0\n1 4 2 3 7 6  -1 0 -3 0\n0 4 3 4 8 7  -2 0 0 0\n";

#[test]
fn version_2_lies_flat_and_faces_up_however_it_is_spaced() {
    let model = read(VERSION_2, Format::Polyanya).unwrap();
    assert_eq!((upward_areas(&model.level), model.level.vertices()[2]), (vec![3.0, 3.0], [3.0, 0.0, 2.0]));
    assert_eq!((model.content, model.barriers.len()), (read::Content::NavMesh, 0));
    assert_eq!(read(VERSION_2.replace('\n', "\t"), Format::Polyanya), Ok(model));
}

#[test]
fn version_3_leaves_out_obstacles_and_keeps_fences() {
    let model = read(VERSION_3, Format::Polyanya).unwrap();
    assert_eq!(upward_areas(&model.level), [0.5; 4]);
    assert_eq!(model.barriers, [[[1.0, 0.0, 0.0], [1.0, 0.0, 1.0]]]);
    assert_eq!(model.converted(Up::Y, 2.0).unwrap().barriers, [[[2.0, 0.0, 0.0], [2.0, 0.0, 2.0]]]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (good, bad, message) in [
        ("mesh", "mash", "line 1: a Polyanya mesh begins with `mesh`"),
        ("mesh\n2", "mesh\n1", "line 2: version 1 is not read"),
        ("4 2\n", "4 50000001\n", "line 3: too many triangles (50000001 or more); raise `max_triangles`"),
        ("4 2\n", "99999999999 2\n", "line 8: expected the number of faces at a vertex"),
        ("4 2\n", "4 1\n", "line 9: \"3\" follows the last of 1 faces"),
        ("3 2 2", "inf 2 2", "line 6: \"inf\" is not a finite number"),
        ("3 0 2 3", "3 0 2 4", "line 9: vertex index 4 is out of range"),
        ("-1 0 -1\n", "-1", "line 9: the file is truncated"),
    ] {
        assert_refused(read(VERSION_2.replace(good, bad), Format::Polyanya), message);
    }
}
