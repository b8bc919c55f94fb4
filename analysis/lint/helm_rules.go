package lint

func helmRules() []*Rule { return nil }
