use std::collections::HashMap; // @memo

#[derive(Default)]
struct Solver {
  suffix: Vec<i64>,
  memo: HashMap<(usize, usize), i64>, // @memo
}

impl Solver {
  fn dp(&mut self, i: usize, m: usize) -> i64 { // @visit
    let suffix = self.suffix[i];
    if i + 2 * m >= self.suffix.len() {
      return suffix; // @base
    }
    if let Some(&known) = self.memo.get(&(i, m)) { // @memo
      return known; // @hit
    } // @memo
    let mut best = -1;
    for x in 1..=2 * m {
      let reply = self.dp(i + x, m.max(x)); // @try
      if suffix - reply > best { // @weigh
        best = suffix - reply; // @best
      }
    }
    self.memo.insert((i, m), best); // @store
    best // @return
  }
}

fn solve(piles: Vec<i64>) -> i64 {
  let mut suffix = piles;
  for i in (1..suffix.len()).rev() {
    suffix[i - 1] += suffix[i];
  }
  Solver { suffix, ..Solver::default() }.dp(0, START_M)
}
