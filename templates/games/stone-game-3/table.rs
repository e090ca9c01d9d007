fn solve(p: Vec<i64>) -> i64 {
  let n = p.len();
  let mut dp = vec![0; n + 1];
  for i in (0..=n).rev() { // @visit
    if i == n {
      dp[i] = 0; // @base
      continue;
    }
    let (mut best, mut gain) = (i64::MIN, 0);
    for x in 1..=3.min(n - i) {
      gain += p[i + x - 1]; // @try
      let lead = gain - dp[i + x]; // @hit
      if lead > best { // @weigh
        best = lead; // @best
      }
    }
    dp[i] = best; // @store
  }
  dp[0]
}
