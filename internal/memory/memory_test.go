package memory

import (
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/mem"
)

func TestBudgetDefaultsToAtMostHalfTheMachine(t *testing.T) {
	system, err := mem.VirtualMemory()
	if err != nil {
		t.Skip(err)
	}
	if got := Budget(0); got <= 0 || uint64(got) > system.Total/2 {
		t.Errorf("Budget(0) = %d on a machine with %d bytes", got, system.Total)
	}
	if got := Budget(7); got != 7 {
		t.Errorf("Budget(7) = %d", got)
	}
}

func TestCheck(t *testing.T) {
	if err := Check(1<<20, 1<<20); err != nil {
		t.Errorf("a need equal to the budget: %v", err)
	}
	for need, size := range map[float64]string{3 << 30: "3.0 GiB", 1e30: "8.0 EiB"} {
		if err := Check(need, 1<<20); err == nil || !strings.Contains(err.Error(), size) {
			t.Errorf("Check(%g) = %v, want an error with %s", need, err, size)
		}
	}
}
