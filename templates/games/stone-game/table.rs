fn solve(p: Vec<i64>) -> i64 {
  let n = p.len();
  let mut dp = vec![vec![0; n]; n];
  for span in 0..n {
    for i in 0..n - span {
      let j = i + span; // @visit
      if i == j {
        dp[i][j] = p[i]; // @base
        continue;
      }
      let left = p[i] - dp[i + 1][j]; // @move0
      let right = p[j] - dp[i][j - 1]; // @move1
      dp[i][j] = left.max(right); // @store
    }
  }
  dp[0][n - 1]
}
