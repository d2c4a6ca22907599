package cluster

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
)

// Memory returns a figure in MiB from a process's status, such as VmRSS or its peak, VmHWM. It is zero except on Linux.
func Memory(process *os.Process, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, rest, _ := bytes.Cut(status, []byte(figure+":"))
	var kilobytes float64
	_, _ = fmt.Sscan(string(rest), &kilobytes)
	return kilobytes / 1024
}

// CPU returns the processor time that a process has used, to a hundredth of a second. It is zero except on Linux.
func CPU(process *os.Process) (used time.Duration) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.Pid))
	const user, system = 13, 14
	if fields := bytes.Fields(stat); len(fields) > system {
		for _, field := range fields[user : system+1] {
			ticks, _ := strconv.Atoi(string(field))
			used += time.Duration(ticks) * 10 * time.Millisecond
		}
	}
	return used
}
