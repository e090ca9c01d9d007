use std::collections::HashMap; // @memo

#[derive(Default)]
struct Solver {
  p: Vec<i64>,
  memo: HashMap<(usize, usize), i64>, // @memo
}

impl Solver {
  fn dp(&mut self, i: usize, j: usize) -> i64 { // @visit
    if i == j {
      return self.p[i]; // @base
    }
    if let Some(&known) = self.memo.get(&(i, j)) { // @memo
      return known; // @hit
    } // @memo
    let left = self.p[i] - self.dp(i + 1, j); // @move0
    let right = self.p[j] - self.dp(i, j - 1); // @move1
    let best = left.max(right);
    self.memo.insert((i, j), best); // @store
    best // @return
  }
}

fn solve(p: Vec<i64>) -> i64 {
  let last = p.len() - 1;
  Solver { p, ..Solver::default() }.dp(0, last)
}
