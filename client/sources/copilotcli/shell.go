package copilotcli

import (
	"cmp"
	"regexp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// stillRunning matches the trailer of a command that outlasted its call, and captures its shell's id.
var stillRunning = regexp.MustCompile(`^<command (?:with (?:shellId|sessionId|id): (\S+) is still running|started in (?:detached )?background with (?:shellId|sessionId|id): ([^\s>]+))`)

// completeShell ends a call that ran a command, or that read more of one's output.
func (tc *toolCalls) completeShell(call *toolCall, e *event, output rawjson.String) {
	output, trailer, code := toolcall.CutTrailer(output)
	code = cmp.Or(extract.ExitCode(e.data.Get("shellExecution").Get("exitCode")), code)

	if call.shell != "" {
		if call.Outcome == failed {
			call.setOutput(extract.Ends(output))
		}
		// The exit code is that of the command which was left running.
		if command := tc.background[call.shell]; command != nil && code != nil {
			delete(tc.background, call.shell)
			command.turn.running--
			command.Outcome = succeeded
			command.exited(code, output)
		}
		return
	}
	if code == nil && call.Outcome == succeeded {
		if match := stillRunning.FindSubmatch(trailer); match != nil {
			shell := string(match[1]) + string(match[2])
			if earlier := tc.background[shell]; earlier != nil {
				earlier.turn.running--
			}
			tc.background[shell] = call
			call.turn.running++
			call.Outcome = chroniclev1.ToolOutcome_TOOL_OUTCOME_UNSPECIFIED
		}
	}
	call.exited(code, output)
}

// exited corrects the outcome, since the runtime calls any command that it could start a success.
func (c *toolCall) exited(code *int32, output rawjson.String) {
	c.ExitCode = code
	if c.GetExitCode() != 0 && c.Outcome != denied {
		c.Outcome = failed
	}
	if c.Outcome != denied {
		c.setOutput(extract.CommandOutput(c.Command, c.Outcome == failed, output))
	}
}
