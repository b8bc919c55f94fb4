package expression

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	limits "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kyaml/kyaml/schema/internal/structural"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// The costs are the API server's. The time is for what they leave out.
const objectTime = 2 * time.Second

// A CRD's rule is run with no types declared, so that one program serves every place that has its text.
var runningLanguage = sync.OnceValue(func() *cel.Env {
	return must(language().Extend(append(sizeGuards(), cel.Variable("self", cel.DynType), cel.Variable("oldSelf", cel.DynType))...))
})

type program struct {
	cel.Program // nil if the text does not compile
	usesOldSelf bool
	tooComplex  bool
}

var programs memo[string, program]

func programOf(source string) program {
	return programs.get(source, func() program {
		checked, fault := compile(runningLanguage(), source)
		if checked == nil {
			return program{tooComplex: fault == ""}
		}
		runnable, err := runningLanguage().Program(checked,
			cel.EvalOptions(cel.OptOptimize), cel.CostTracking(&estimator{}), cel.CostLimit(limits.PerCallLimit),
			cel.CostTrackerOptions(interpreter.PresenceTestHasCost(false)), cel.InterruptCheckFrequency(10))
		if err != nil {
			return program{}
		}
		return program{Program: runnable, usesOldSelf: usesOldSelf(checked)}
	})
}

// A Runner runs the rules of one object, within one allowance. Its zero value is ready.
type Runner struct {
	spent   uint64
	stopped bool
	took    time.Duration
	// These belong to the running expression.
	ctx    context.Context
	values map[int32]ref.Val
}

// Run reports if a rule does not hold for a new value. A rule that does not
// compile is a fault of its CRD, and one that compares with the old value has none.
func (r *Runner) Run(rule *structural.Rule, v verdict.Value, shape *structural.Shape) {
	if r.stopped {
		return
	}
	p := programOf(rule.Source)
	if p.Program == nil && !p.tooComplex || p.usesOldSelf && !rule.OptionalOldSelf {
		return
	}
	mark := v.Mark()
	defer v.Forget(mark)
	result, err := r.eval(p, v, shape)
	if result == types.True {
		return
	}
	f, text := verdict.Finding{Fault: verdict.Failed}, "`"+strings.Join(strings.Fields(rule.Source), " ")+"`"
	var cancelled interpreter.EvalCancelledError
	switch {
	case errors.As(err, &cancelled), errors.Is(err, errTooLarge):
		r.stopped = true
		v.Forget(mark)
		f.Fault, f.Detail = verdict.Skipped, "has a rule in its CRD that costs too much to run, so neither it nor the object's other rules were checked"
	case err != nil && strings.HasPrefix(err.Error(), "no such key: "):
		f.Incomplete = true
		f.Detail = "lacks `" + unescape(strings.TrimPrefix(err.Error(), "no such key: ")) + "`, which a rule of its CRD reads: " + cmp.Or(rule.Message, text)
	case err != nil && (strings.Contains(err.Error(), "no such overload") && v.Peek() != verdict.String || strings.HasPrefix(err.Error(), "internal error")):
		return // with its types declared, the rule might not compile
	case err != nil:
		f.Detail = "makes a rule of its CRD fail (" + err.Error() + "): " + cmp.Or(rule.Message, text)
	case result != types.False:
		return
	default:
		f.Detail = "breaks a rule of its CRD: " + cmp.Or(r.message(rule, v, shape), strings.TrimSpace(rule.Message), text)
		steps, _ := structural.SplitPath(rule.FieldPath)
		for _, step := range steps {
			if next := v.Get(step); next.Peek() != verdict.Null {
				v = next
			} else {
				break
			}
		}
	}
	v.Report(f)
}

func (r *Runner) eval(p program, v verdict.Value, shape *structural.Shape) (ref.Val, error) {
	if p.tooComplex {
		return nil, errTooLarge
	}
	ctx, cancel := context.WithTimeout(context.Background(), objectTime-r.took)
	defer cancel()
	if r.ctx = ctx; r.values == nil {
		r.values = map[int32]ref.Val{}
	}
	clear(r.values)
	start := time.Now()
	result, details, err := p.ContextEval(ctx, map[string]any{"self": r.valueOf(v, shape), "oldSelf": types.OptionalNone})
	if cost := details.ActualCost(); cost != nil {
		r.spent += *cost
	}
	if r.took += time.Since(start); r.spent > limits.RuntimeCELCostBudget || r.took >= objectTime {
		return nil, errTooLarge
	}
	return result, err
}

// message gives what a rule's messageExpression makes, if that is fit to show.
func (r *Runner) message(rule *structural.Rule, v verdict.Value, shape *structural.Shape) string {
	if rule.MessageExpression == "" {
		return ""
	}
	p, mark := programOf(rule.MessageExpression), v.Mark()
	if p.Program == nil {
		return ""
	}
	defer v.Forget(mark)
	result, _ := r.eval(p, v, shape)
	text, _ := result.(types.String)
	if message := strings.TrimSpace(string(text)); len(message) <= limits.MaxEvaluatedMessageExpressionSizeBytes && !strings.Contains(message, "\n") {
		return message
	}
	return ""
}
