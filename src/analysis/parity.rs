//! The parity argument: the first player can force taking all the even-indexed piles, or all the odd-indexed ones.

#[derive(Clone, Debug, serde::Serialize)]
pub struct ParityPartition {
    pub names: [&'static str; 2],
    pub sums: [i64; 2],
    /// The index of the group with the larger sum; 0 if the sums are equal.
    pub chosen: usize,
    /// Maps the index of a pile to the index of its group.
    #[serde(skip)]
    pub group_of: fn(usize) -> usize,
}

impl ParityPartition {
    pub fn new(piles: &[i64]) -> Self {
        let sums: [i64; 2] = [0, 1].map(|start| piles.iter().skip(start).step_by(2).sum());
        Self {
            names: ["even positions", "odd positions"],
            sums,
            chosen: usize::from(sums[1] > sums[0]),
            group_of: |index| index % 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_even_group_is_chosen_unless_the_odd_sum_is_larger() {
        assert_eq!(ParityPartition::new(&[1, 2, 3, 2]).chosen, 0);
        assert_eq!(ParityPartition::new(&[1, 2, 3, 3]).chosen, 1);
    }
}
