package main

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/kyaml/kyaml/.ci/largerepo"
)

// BenchmarkLargeRepository reports the CPU time and peak memory of a whole `kyaml check`.
// Run it alone: Linux counts this process's own peak into its child's.
func BenchmarkLargeRepository(b *testing.B) {
	b.Setenv("KYAML_OFFLINE", "1")
	for _, teams := range []int{largerepo.Tenth, largerepo.Whole} {
		b.Run(fmt.Sprint(teams, "-teams"), func(b *testing.B) {
			root := largerepo.Write(b, teams)
			var cpu time.Duration
			var peak int64
			for b.Loop() {
				check := exec.Command("kyaml", "check", root)
				if out, err := check.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				cpu += check.ProcessState.UserTime() + check.ProcessState.SystemTime()
				peak = max(peak, int64(check.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // it is an int32 on some systems
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(float64(peak)/1000, "peak-MB")
		})
	}
}
