//! Times rivals in turn, so that a busy spell of the machine falls on all of them alike.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static IS_QUICK: AtomicBool = AtomicBool::new(false);
/// Queries between changes of rival: enough for each to work from a warm cache.
const PIECE: usize = 500;
const QUERY_ROUNDS: usize = 3;

/// From now on there are fewer rounds, and suites take a sample of their work.
pub fn be_quick() {
    IS_QUICK.store(true, Ordering::Relaxed);
}

pub fn full_or_quick<T>(full: T, quick: T) -> T {
    if IS_QUICK.load(Ordering::Relaxed) { quick } else { full }
}

/// All of a list, or in a quick run, every `nth` item.
pub fn sampled<T>(items: impl IntoIterator<Item = T>, nth: usize) -> Vec<T> {
    items.into_iter().step_by(full_or_quick(1, nth)).collect()
}

/// The mean of some times, their median and their 99th percentile.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
}

impl Spread {
    pub fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let [p50, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
        Self { mean: times.iter().sum::<f64>() / times.len() as f64, p50, p99 }
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { mean: self.mean * by, p50: self.p50 * by, p99: self.p99 * by }
    }

    pub fn geometric_mean(spreads: impl Iterator<Item = Self> + Clone) -> Self {
        let [mean, p50, p99] = [|own: Self| own.mean, |own: Self| own.p50, |own: Self| own.p99].map(|part| {
            let logs: Vec<_> = spreads.clone().map(part).map(f64::ln).collect();
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        });
        Self { mean, p50, p99 }
    }
}

/// Asks every rival each of `count` queries, and gives their microseconds. A query's time is its median over the rounds.
pub fn per_query(count: usize, rivals: &mut [&mut dyn FnMut(usize)]) -> Vec<Spread> {
    let mut times = vec![vec![Vec::new(); count]; rivals.len()];
    for (round, piece) in
        (0..QUERY_ROUNDS).flat_map(|round| (0..count.div_ceil(PIECE)).map(move |piece| (round, piece)))
    {
        for rival in (0..times.len()).map(|turn| (round + piece + turn) % times.len()).collect::<Vec<_>>() {
            for (query, times) in times[rival].iter_mut().enumerate().skip(piece * PIECE).take(PIECE) {
                let start = Instant::now();
                rivals[rival](query);
                times.push(1e6 * start.elapsed().as_secs_f64());
            }
        }
    }
    times.into_iter().map(|queries| Spread::of(queries.into_iter().map(median).collect())).collect()
}

/// Lets each rival take a run of steps in turn, and gives the milliseconds of their single steps.
pub fn per_step<const N: usize>(runs: usize, steps_in_a_run: usize, rivals: [&mut dyn FnMut(); N]) -> [Spread; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for rival in (0..full_or_quick(runs, runs.min(4))).flat_map(|run| (0..N).map(move |turn| (run + turn) % N)) {
        times[rival].extend((0..steps_in_a_run).map(|_| milliseconds(&mut *rivals[rival])));
    }
    times.map(Spread::of)
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    1e3 * start.elapsed().as_secs_f64()
}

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
    let rounds = full_or_quick(rounds, rounds.min(2));
    let mut times = [(); N].map(|()| vec![Vec::new(); pieces]);
    for (round, piece) in (0..rounds).flat_map(|round| (0..pieces).map(move |piece| (round, piece))) {
        for rival in (0..N).map(|turn| (round + piece + turn) % N) {
            times[rival][piece].push(run(rival, piece).as_secs_f64());
        }
    }
    times.map(|pieces| pieces.into_iter().map(median).sum())
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
