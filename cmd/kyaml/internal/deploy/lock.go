package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"
)

// lockLease is how long a run that died on another machine keeps the next one out.
const lockLease = 2 * time.Minute

// A lock marks a record whose deployment is being changed.
type lock struct {
	Host    string    `json:"host"`
	Process int       `json:"process"`
	Until   time.Time `json:"until"`
}

func newLock() *lock {
	host, _ := os.Hostname() // Without one, only the lease ends the lock.
	return &lock{Host: host, Process: os.Getpid(), Until: now().Add(lockLease)}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (l *lock) holds() bool {
	if l == nil || time.Now().After(l.Until) {
		return false
	}
	if l.Host == "" || l.Host != newLock().Host {
		return true
	}
	process, err := os.FindProcess(l.Process)
	return err == nil && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// BusyError refuses the second of two runs on one deployment.
type BusyError struct{ record *record }

func (e BusyError) Error() string {
	who := "another run"
	if l := e.record.Lock; l != nil {
		who = fmt.Sprintf("another run (process %d on %s)", l.Process, l.Host)
	}
	return fmt.Sprintf("nothing was changed, since %s is changing the deployment %s: try again when it has finished", who, e.record)
}

// A claim is one run's hold on a record, which it renews until it is released.
type claim struct {
	store   store
	stop    context.CancelCauseFunc
	renewer sync.WaitGroup
	// held is a copy, so that the run can go on changing its own.
	held record
}

// claimRecord writes a record with a lock. The context that it returns ends if another run takes the record.
func claimRecord(ctx context.Context, s store, r record) (context.Context, *claim, error) {
	c := &claim{store: s, held: r}
	c.held.Objects, c.held.Updated = append([]reference{}, r.Objects...), now()
	if err := c.renew(ctx); errors.Is(err, errOvertaken) {
		r.Lock = nil
		return ctx, nil, BusyError{&r}
	} else if err != nil {
		return ctx, nil, err
	}
	ctx, c.stop = context.WithCancelCause(ctx)
	c.renewer.Go(func() {
		for sleep(ctx, lockLease/4) {
			if err := c.renew(ctx); errors.Is(err, errOvertaken) {
				c.stop(err)
			}
		}
	})
	return ctx, c, nil
}

// renew, like each write of a record, outlasts an interruption: a write that is cut off has an unknown result.
func (c *claim) renew(ctx context.Context) error {
	c.held.Lock = newLock()
	return c.store.write(context.WithoutCancel(ctx), &c.held)
}

// release stores the record as the run left it, or erases it if that is nil.
func (c *claim) release(ctx context.Context, r *record) error {
	c.stop(nil)
	c.renewer.Wait()
	ctx = context.WithoutCancel(ctx)
	if r == nil {
		return c.store.erase(ctx, &c.held)
	}
	r.stamp, r.Lock, r.Updated = c.held.stamp, nil, now()
	return c.store.write(ctx, r)
}
