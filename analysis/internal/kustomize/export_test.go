package kustomize

import "time"

func SetTimeLimit(limit time.Duration) (restore func()) {
	old := timeLimit
	timeLimit = limit
	return func() { timeLimit = old }
}

func SetBatchSize(size int) (restore func()) {
	old := batchSize
	batchSize = size
	return func() { batchSize = old }
}
