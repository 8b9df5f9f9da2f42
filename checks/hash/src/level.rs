//! A level with what makes platforms differ: turned boxes, slopes and two storeys, spread over several tiles.

use wayfolk::{Level, Rng};

pub const UPPER_STOREY: f32 = 4.0;

const BLOCK_FACES: [[u32; 4]; 6] = [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]];

/// A closed box whose top slopes along its own x axis.
struct Block {
    centre: [f64; 2],
    half_size: [f64; 2],
    turn: f64,
    bottom: f32,
    top: [f32; 2],
}

impl Block {
    fn add_to(&self, level: &mut Level) {
        let (sin, cos) = libm::sincos(self.turn);
        let corner = |index: usize| {
            let [along, across] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]][index % 4];
            let [u, v] = [along * self.half_size[0], across * self.half_size[1]];
            let y = if index < 4 { self.bottom } else { self.top[usize::from(along > 0.0)] };
            [(self.centre[0] + u * cos - v * sin) as f32, y, (self.centre[1] + u * sin + v * cos) as f32]
        };
        let triangles: Vec<_> = BLOCK_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        level.add_object("block", &std::array::from_fn::<_, 8, _>(corner), &triangles).expect("a block is sound");
    }
}

pub fn generate() -> Level {
    let mut blocks = vec![Block { centre: [0.0; 2], half_size: [45.0, 40.0], turn: 0.0, bottom: -1.0, top: [0.0; 2] }];
    // A deck, with a ramp down from each end.
    let turn = 0.3;
    let (sin, cos) = libm::sincos(turn);
    let (bottom, top) = (UPPER_STOREY - 0.4, [UPPER_STOREY; 2]);
    blocks.push(Block { centre: [0.0; 2], half_size: [16.0, 11.0], turn, bottom, top });
    for (distance, top) in [(-23.0, [0.0, UPPER_STOREY]), (23.0, [UPPER_STOREY, 0.0])] {
        blocks.push(Block { centre: [distance * cos, distance * sin], half_size: [7.0, 2.5], turn, bottom: -0.5, top });
    }
    let mut rng = Rng::new(2);
    for (count, reach, bottom) in [(70, 38.0, -0.2), (10, 9.0, UPPER_STOREY - 0.1)] {
        for _ in 0..count {
            let centre = [rng.between(-reach, reach), rng.between(-reach, reach)];
            let half_size = [rng.between(0.3, 2.0), rng.between(0.3, 1.2)];
            let top = [bottom + rng.between(0.4, 2.4) as f32; 2];
            blocks.push(Block { centre, half_size, turn: rng.between(0.0, 3.0), bottom, top });
        }
    }
    let mut level = Level::new();
    blocks.iter().for_each(|block| block.add_to(&mut level));
    level
}
