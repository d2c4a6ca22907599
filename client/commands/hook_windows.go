package commands

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached starts a process with no console, where the agent's exit and Ctrl-C do not reach it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
