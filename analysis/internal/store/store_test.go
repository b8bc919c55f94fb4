package store

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAChangeStopsAtAnEqualResult(t *testing.T) {
	var number, other Var[int]
	runs := 0
	parity := Query[string, int]{Compute: func(r *Reader, _ string) int { return number.Get(r) % 2 }, Equal: Same[int]}
	word := Query[string, string]{Compute: func(r *Reader, key string) string {
		runs++
		return []string{"even", "odd"}[parity.Get(r, key)]
	}}
	s := New(true)
	r := s.Observer()
	word.Get(r, "")
	for _, step := range []struct {
		changed *Var[int]
		value   int
		want    string
	}{{&number, 2, "even 1 false"}, {&other, 1, "even 1 false"}, {&number, 3, "odd 2 true"}} {
		before := r.Revision()
		step.changed.Set(s, step.value)
		moved := r.Revision() != before
		if got := fmt.Sprint(word.Get(r, ""), " ", runs, moved); got != step.want {
			t.Errorf("after setting %d: got %q, want %q", step.value, got, step.want)
		}
	}
}

func TestASlowValueIsNotWaitedForAndIsCancelled(t *testing.T) {
	var input Var[int]
	started, changed := make(chan int), make(chan bool, 1)
	slow := Query[string, int]{Pause: time.Millisecond, Compute: func(r *Reader, _ string) int {
		value := input.Get(r)
		if started <- value; value == 1 {
			<-r.Context().Done()
		}
		return value
	}}
	s := New(true)
	s.OnChange(func() { changed <- true })
	input.Set(s, 1)
	r := s.Observer()
	slow.Get(r, "")
	<-started
	if got := slow.Get(r, ""); got != 0 {
		t.Errorf("during the first run: got %d", got)
	}
	input.Set(s, 2)
	<-started
	<-changed
	if got := slow.Get(r, ""); got != 2 {
		t.Errorf("after the second run: got %d", got)
	}
}

func TestAPanicCostsOneKeyUntilItsCauseChanges(t *testing.T) {
	var divisor Var[int]
	quotient := Query[int, int]{Compute: func(r *Reader, key int) int { return 12 / (key + divisor.Get(r)) }}
	all := Query[string, string]{Compute: func(r *Reader, _ string) string { return fmt.Sprint(quotient.GetAll(r, []int{0, 1, 2, 3, 5})) }}
	s := New(false)
	first := all.Get(s.Reader(t.Context()), "")
	divisor.Set(s, 1)
	if got := first + all.Get(s.Reader(t.Context()), ""); got != "[0 12 6 4 2][12 6 4 3 2]" {
		t.Errorf("got %s", got)
	}
}

func TestUnreadValuesAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner := Query[int, int]{Compute: func(r *Reader, key int) int {
			r.Watch(func() bool { return false })
			return key
		}}
		outer := Query[int, int]{Compute: inner.Get}
		s := New(true)
		inUse, abandoned := s.Observer(), s.Observer()
		s.OnChange(func() { inUse.Revision() })
		outer.Get(s.Reader(t.Context()), 1)
		outer.Get(inUse, 2)
		outer.Get(abandoned, 3)
		inUseBefore, abandonedBefore := inUse.Revision(), abandoned.Revision()
		for range 3 * maxIdleSweeps {
			time.Sleep(sweepInterval)
			s.Poll()
			synctest.Wait()
		}
		if len(s.cells) != 2 || len(s.watching) != 1 || inUse.Revision() != inUseBefore {
			t.Errorf("%d values are left and %d watch, want just those of the observer in use", len(s.cells), len(s.watching))
		}
		if abandoned.Revision() == abandonedBefore {
			t.Error("an observer keeps its revision, though what it read is no longer watched")
		}
	})
}

func TestReadersConvergeOnRacingChanges(t *testing.T) {
	var world [8]atomic.Int64
	input := Query[int, int64]{Compute: func(r *Reader, key int) int64 {
		seen := world[key].Load()
		r.Watch(func() bool { return world[key].Load() != seen })
		return seen
	}}
	// Which inputs count depends on their values.
	pick := func(get func(int) int64, key int) int64 { return get(int(get(key))%len(world)) / 2 }
	picked := Query[int, int64]{Equal: Same[int64], Compute: func(r *Reader, key int) int64 {
		return pick(func(i int) int64 { return input.Get(r, i) }, key)
	}}
	slow := Query[int, int64]{Equal: Same[int64], Pause: time.Microsecond, Compute: picked.Get}
	both := Query[int, [2]int64]{Compute: func(r *Reader, key int) [2]int64 { return [2]int64{picked.Get(r, key), slow.Get(r, key)} }}
	s := New(true)
	var workers, changers sync.WaitGroup
	for key := range world {
		changers.Add(1)
		workers.Go(func() {
			r, random := s.Observer(), rand.New(rand.NewPCG(uint64(key), 1))
			revision, held := r.Revision(), both.Get(r, key)
			refresh := func() {
				if now := r.Revision(); now != revision {
					revision, held = now, both.Get(r, key)
				}
			}
			for range 300 {
				world[random.IntN(len(world))].Store(random.Int64N(20))
				s.Poll()
				refresh()
			}
			changers.Done()
			changers.Wait()
			s.Poll()
			want := pick(func(i int) int64 { return world[i].Load() }, key)
			for start := time.Now(); held != [2]int64{want, want}; time.Sleep(time.Millisecond) {
				if refresh(); time.Since(start) > time.Minute {
					t.Errorf("key %d stays at %v, want %d", key, held, want)
					return
				}
			}
		})
	}
	workers.Wait()
}
