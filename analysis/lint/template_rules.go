package lint

func templateRules() []*Rule { return nil }
