package bert

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func TestKernelWithoutAVX512(t *testing.T) {
	defer func(had bool) { cpu.X86.HasAVX512F = had }(cpu.X86.HasAVX512F)
	cpu.X86.HasAVX512F = false
	checkKernel(t)
}
