def stoneGameIII(piles: list[int]) -> str:
    lead = [0] * (len(piles) + 3)
    for i in reversed(range(len(piles))):
        for end in range(i + 1, min(i + 3, len(piles)) + 1):
            lead[i] = max(lead[i], sum(piles[i:end]) - lead[end])
    return "Alice" if lead[0] > 0 else "Bob" if lead[0] < 0 else "Tie"
