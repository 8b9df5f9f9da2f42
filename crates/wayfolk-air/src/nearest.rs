//! A k-d tree that takes no memory: the points themselves are put in its order.

use wayfolk_core::DVec3;

/// The axis that a depth splits. Levels are wider than they are tall, so height is split less often.
fn axis_at(depth: u32) -> usize {
    [0, 2, 0, 2, 1][depth as usize % 5]
}

/// Orders some numbers by their points. Ties go by number, so the order is the same on every platform.
pub(crate) fn arrange(numbers: &mut [u32], point_of: &impl Fn(u32) -> DVec3, depth: u32) {
    if numbers.len() > 1 {
        let key = |number: u32| point_of(number)[axis_at(depth)];
        let (low, _, high) =
            numbers.select_nth_unstable_by(numbers.len() / 2, |&a, &b| key(a).total_cmp(&key(b)).then(a.cmp(&b)));
        arrange(low, point_of, depth + 1);
        arrange(high, point_of, depth + 1);
    }
}

/// The nearest few of some points that are in the tree's order.
pub(crate) struct Nearest<'a, P, A> {
    pub point_of: P,
    pub admits: A,
    pub center: DVec3,
    pub most: usize,
    /// Their squared distances and their numbers, nearest first.
    pub found: &'a mut Vec<(f64, u32)>,
}

impl<P: Fn(u32) -> DVec3, A: Fn(u32) -> bool> Nearest<'_, P, A> {
    pub fn among(mut self, count: u32) {
        self.found.clear();
        self.descend(0, count, 0);
    }

    fn reach(&self) -> f64 {
        if self.found.len() < self.most { f64::INFINITY } else { self.found[self.most - 1].0 }
    }

    fn descend(&mut self, first: u32, end: u32, depth: u32) {
        if first == end {
            return;
        }
        let middle = first + (end - first) / 2;
        let offset = self.center - (self.point_of)(middle);
        let (beyond, halves) = (offset[axis_at(depth)], [(first, middle), (middle + 1, end)]);
        let [near, far] = [beyond >= 0.0, beyond < 0.0].map(|side| halves[usize::from(side)]);
        self.descend(near.0, near.1, depth + 1);
        let square = offset.length_squared();
        if square < self.reach() && (self.admits)(middle) {
            self.found.truncate(self.most - 1);
            self.found.insert(self.found.partition_point(|other| other.0 <= square), (square, middle));
        }
        if beyond * beyond < self.reach() {
            self.descend(far.0, far.1, depth + 1);
        }
    }
}
