fn solve(piles: Vec<i64>) -> i64 {
  let n = piles.len();
  let mut dp = vec![vec![0; n.max(START_M) + 1]; n];
  for i in (0..n).rev() {
    let suffix: i64 = piles[i..].iter().sum();
    for m in START_M..=n.max(START_M) { // @visit
      if i + 2 * m >= n {
        dp[i][m] = suffix; // @base
        continue;
      }
      let mut best = -1;
      for x in 1..=2 * m { // @try
        let reply = dp[i + x][m.max(x)]; // @hit
        if suffix - reply > best { // @weigh
          best = suffix - reply; // @best
        }
      }
      dp[i][m] = best; // @store
    }
  }
  dp[0][START_M]
}
