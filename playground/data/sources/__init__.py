"""Where rows come from: generators, shipped data and the user's tables."""
