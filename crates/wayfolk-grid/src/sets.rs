//! Disjoint sets of numbered things.

pub(crate) struct Sets {
    /// No member's parent is greater than the member.
    parents: Vec<u32>,
}

impl Sets {
    pub fn new(count: u32) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, numbered in the order of the sets' first members, and how many sets there are.
    pub fn into_labels(self) -> (Vec<u32>, u32) {
        let (mut labels, mut count) = (self.parents, 0);
        for member in 0..labels.len() {
            let is_root = labels[member] as usize == member;
            labels[member] = if is_root { count } else { labels[labels[member] as usize] };
            count += u32::from(is_root);
        }
        (labels, count)
    }
}
