//! Times rivals in turn, so that a busy spell of the machine falls on all of them alike.

use std::time::{Duration, Instant};

/// Runs every rival once for each piece of work, in each round, and gives each one's seconds for all the pieces.
///
/// A piece's time is its median over the rounds. The rival that goes first changes each time.
pub fn interleave<const N: usize>(rounds: usize, pieces: usize, rivals: [&mut dyn FnMut(usize); N]) -> [f64; N] {
    take_turns(rounds, pieces, |rival, piece| {
        let start = Instant::now();
        rivals[rival](piece);
        start.elapsed()
    })
}

/// As [`interleave`], for rivals that time themselves because part of their work does not count.
pub fn interleave_self_timed<const N: usize>(
    rounds: usize,
    pieces: usize,
    rivals: [&mut dyn FnMut(usize) -> Duration; N],
) -> [f64; N] {
    take_turns(rounds, pieces, |rival, piece| rivals[rival](piece))
}

fn take_turns<const N: usize>(rounds: usize, pieces: usize, mut run: impl FnMut(usize, usize) -> Duration) -> [f64; N] {
    let mut times = [(); N].map(|()| vec![Vec::new(); pieces]);
    for (round, piece) in (0..rounds).flat_map(|round| (0..pieces).map(move |piece| (round, piece))) {
        for rival in (0..N).map(|turn| (round + piece + turn) % N) {
            times[rival][piece].push(run(rival, piece).as_secs_f64());
        }
    }
    times.map(|pieces| pieces.into_iter().map(median).sum())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
