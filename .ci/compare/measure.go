//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	runs       = 5  // of a command or a fresh server
	keystrokes = 30 // in one server
	// No job takes further samples after this long.
	patience = 5 * time.Second
	// Work that a server does after it has answered counts too.
	afterthought = 20 * time.Millisecond
)

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// sample calls take up to count times, and returns the figures in rising order.
func sample(count int, take func() (float64, error)) ([]float64, error) {
	var figures []float64
	for deadline := time.Now().Add(patience); len(figures) < count && (figures == nil || time.Now().Before(deadline)); {
		figure, err := take()
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure)
	}
	slices.Sort(figures)
	return figures, nil
}

func median(figures []float64, err error) (float64, error) {
	if err != nil {
		return 0, err
	}
	return figures[len(figures)/2], nil
}

func mean(figures []float64, err error) (float64, error) {
	sum := 0.0
	for _, figure := range figures {
		sum += figure
	}
	return sum / float64(len(figures)), err
}

// inFolder runs measure in a new folder that holds the input and the tool's own files.
func inFolder(t tool, input string, measure func(dir string) (float64, error)) (float64, error) {
	dir, err := os.MkdirTemp("", "kyaml-compare-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	err = os.WriteFile(filepath.Join(dir, inputName), []byte(input), 0o644)
	for name, text := range t.files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	if err != nil {
		return 0, err
	}
	return measure(dir)
}

func (t tool) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(t.path, args...)
	// A cache of its own keeps Biome from finding a daemon that is already warm.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "KYAML_OFFLINE=1", "XDG_CACHE_HOME="+filepath.Join(dir, ".cache"))
	return cmd
}

// command times one of two command lines on a fresh copy of the input.
func command(ours, theirs string) func(tool, string) (float64, error) {
	return func(t tool, input string) (float64, error) {
		args := theirs
		if t.name == "kyaml" {
			args = ours
		}
		return median(sample(runs, func() (float64, error) {
			return inFolder(t, input, func(dir string) (float64, error) {
				cmd := t.command(dir, append(strings.Fields(args), inputName)...)
				if out, err := cmd.CombinedOutput(); err != nil {
					return 0, fmt.Errorf("%w: %.500s", err, out)
				}
				return milliseconds(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()), nil
			})
		}))
	}
}

func withServer(t tool, input string, measure func(*session) (float64, error)) (float64, error) {
	return inFolder(t, input, func(dir string) (float64, error) {
		s, err := connect(t, dir, input)
		if err != nil {
			return 0, err
		}
		defer s.close()
		return measure(s)
	})
}

// cost returns the CPU time that the server spends on work.
func (s *session) cost(work func() error) (float64, error) {
	before := cpuTime(s.pid())
	err := work()
	time.Sleep(afterthought)
	return milliseconds(cpuTime(s.pid()) - before), err
}

func start(t tool, input string) (float64, error) {
	return median(sample(runs, func() (float64, error) {
		return withServer(t, input, func(s *session) (float64, error) {
			err := s.openAndSettle()
			return milliseconds(cpuTime(s.pid())), err
		})
	}))
}

func open(t tool, input string) (float64, error) {
	return median(sample(runs, func() (float64, error) {
		return withServer(t, input, func(s *session) (float64, error) { return s.cost(s.openAndSettle) })
	}))
}

func memory(t tool, input string) (float64, error) {
	return withServer(t, input, func(s *session) (float64, error) {
		err := s.openAndSettle()
		return float64(peakMemory(s.pid())) / megabyte, err
	})
}

func keystroke(t tool, input string) (float64, error) {
	return withServer(t, input, func(s *session) (float64, error) {
		if err := s.openAndSettle(); err != nil {
			return 0, err
		}
		return mean(sample(keystrokes, func() (float64, error) {
			return s.cost(func() error { return errors.Join(s.toggleDuplicate(), s.settle()) })
		}))
	})
}

// afterKeystroke times a keystroke and one request, whose answer must not be empty.
func afterKeystroke(method string) func(tool, string) (float64, error) {
	return func(t tool, input string) (float64, error) {
		return withServer(t, input, func(s *session) (float64, error) {
			if err := s.open(); err != nil {
				return 0, err
			}
			// The first answer may come before the server has its settings, and is not timed.
			_ = s.ask(method)
			typed := 0
			return median(sample(keystrokes, func() (float64, error) {
				typed++
				return s.cost(func() error { return errors.Join(s.typeOver(string(rune('a'+typed%26))), s.ask(method)) })
			}))
		})
	}
}
