// Package child starts the host's long-lived child processes. Each gets a process group of its
// own, so that a Ctrl-C reaches only the host, which then stops them in order.
package child

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// outputGrace is how long the output of a process that has exited is still read.
const outputGrace = time.Second

// Process is a running child.
type Process struct {
	PID int
	// Exited is closed when the process has ended and its output is read. Err is then set.
	Exited chan struct{}
	Err    error
}

// Start starts the command. Where the system can, it sends the child the orphaned signal if the
// host dies without stopping it.
func Start(cmd *exec.Cmd, orphaned syscall.Signal) (*Process, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid, cmd.WaitDelay = true, outputGrace
	signalWhenOrphaned(cmd.SysProcAttr, orphaned)
	p, started := &Process{Exited: make(chan struct{})}, make(chan error)
	go func() {
		// The signal comes when the thread that started the child ends, so that thread is held.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			p.Err = cmd.Wait()
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // Whatever it started goes with it.
			close(p.Exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	p.PID = cmd.Process.Pid
	return p, nil
}

// Signal sends a signal to the child, unless it has ended.
func (p *Process) Signal(signal syscall.Signal) { p.send(p.PID, signal) }

// Kill ends the child and whatever it started, unless it has ended.
func (p *Process) Kill() { p.send(-p.PID, syscall.SIGKILL) }

func (p *Process) send(pid int, signal syscall.Signal) {
	select {
	case <-p.Exited:
	default:
		_ = syscall.Kill(pid, signal) // It fails only if the process has just ended.
	}
}
