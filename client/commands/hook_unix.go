//go:build unix

package commands

import "syscall"

// detached starts a process in a session of its own, where the agent's exit and signals do not reach it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
