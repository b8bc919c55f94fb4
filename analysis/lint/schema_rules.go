package lint

func schemaRules() []*Rule { return nil }
