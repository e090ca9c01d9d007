use std::collections::HashMap; // @memo

#[derive(Default)]
struct Solver {
  p: Vec<i64>,
  memo: HashMap<usize, i64>, // @memo
}

impl Solver {
  fn dp(&mut self, i: usize) -> i64 { // @visit
    if i == self.p.len() {
      return 0; // @base
    }
    if let Some(&known) = self.memo.get(&i) { // @memo
      return known; // @hit
    } // @memo
    let (mut best, mut gain) = (i64::MIN, 0);
    for x in 1..=3.min(self.p.len() - i) {
      gain += self.p[i + x - 1];
      let lead = gain - self.dp(i + x); // @try
      if lead > best { // @weigh
        best = lead; // @best
      }
    }
    self.memo.insert(i, best); // @store
    best // @return
  }
}

fn solve(p: Vec<i64>) -> i64 {
  Solver { p, ..Solver::default() }.dp(0)
}
