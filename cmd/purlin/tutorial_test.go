package main

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin/purlin/host/hosttest"
)

var fence = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```")

// TestTutorial types each sh block of the tutorial into one shell. A text block is what the
// block before it must print, with … for anything.
func TestTutorial(t *testing.T) {
	t.Parallel()
	listener := must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	hosttest.Equal(t, nil, listener.Close())
	m := newMachine(t, "PURLIN_LISTEN="+address, "PURLIN_URL=http://"+address)
	m.env = append(m.env, "TMPDIR="+m.dir)
	tutorial := strings.ReplaceAll(string(must(os.ReadFile("../../docs/tutorial.md"))), defaultListen, address)

	cmd := m.command("bash", "-e")
	keyboard := must(cmd.StdinPipe())
	shell := m.background(cmd)
	t.Cleanup(func() { _ = keyboard.Close(); _ = cmd.Wait() })
	must(fmt.Fprintln(keyboard, `trap 'kill %1; wait' EXIT`))

	printed, checked := "", 0
	for i, block := range fence.FindAllStringSubmatch(tutorial, -1)[1:] { // The first builds the program, which this one stands in for.
		if block[1] == "text" {
			if !regexp.MustCompile("(?s)" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(block[2])), "…", ".*")).MatchString(printed) {
				t.Errorf("want\n%s\ngot\n%s", block[2], printed)
			}
			checked++
			continue
		}
		must(fmt.Fprintf(keyboard, "echo '<%d>'\n%s\necho '</%d>'\n", i, block[2], i))
		if printed = shell.await(fmt.Sprintf(`(?s)<%d>(.*)</%d>`, i, i)); strings.Contains(block[2], "purlin serve") {
			shell.await("Purlin is at")
		}
	}
	hosttest.Equal(t, strings.Count(tutorial, "```text"), checked)
}
