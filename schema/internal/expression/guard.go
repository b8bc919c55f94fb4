package expression

import (
	"errors"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/library"
)

// CEL counts the cost of a call once it is done, which is too late for one that
// takes all memory. The API server estimates each rule before it takes a CRD; we
// run any CRD's, and so limit what a single call can do.

var errTooLarge = errors.New("a value or its cost is too large")

const mostDoublings = 8

// computedKeys counts the keys in map literals that are not constants. Each may double the size of a type.
func computedKeys(parsed *cel.Ast) (count int) {
	for _, literal := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.MapKind)) {
		for _, entry := range literal.AsMap().Entries() {
			if entry.AsMapEntry().Key().Kind() != ast.LiteralKind {
				count++
			}
		}
	}
	return count
}

// sizeGuards limits the operands of the functions whose work is the product of their sizes.
func sizeGuards() []cel.EnvOption {
	const guard, largest = "@small", 1 << 13
	guarded := func(h cel.MacroExprFactory, operand ast.Expr) ast.Expr {
		if operand.AsIdent() == "sets" || operand.Kind() == ast.LiteralKind && sizeOf(operand.AsLiteral()) <= largest {
			return operand
		}
		return h.NewCall(guard, operand)
	}
	var macros []cel.Macro
	for _, name := range [...]string{"replace", "join", "indexOf", "lastIndexOf", "distinct", "matches", "find", "findAll", "contains", "intersects", "equivalent"} {
		macros = append(macros, cel.ReceiverVarArgMacro(name, func(h cel.MacroExprFactory, target ast.Expr, operands []ast.Expr) (ast.Expr, *common.Error) {
			if name == "contains" && target.AsIdent() != "sets" {
				return nil, nil // that of strings is linear
			}
			for i, operand := range operands {
				operands[i] = guarded(h, operand)
			}
			return h.NewMemberCall(name, guarded(h, target), operands...), nil
		}))
	}
	same := cel.TypeParamType("T")
	return []cel.EnvOption{cel.Macros(macros...), cel.Function(guard, cel.Overload(guard, []*cel.Type{same}, same, cel.UnaryBinding(func(v ref.Val) ref.Val {
		if sizeOf(v) > largest {
			return types.WrapErr(errTooLarge)
		}
		return v
	})))}
}

func sizeOf(v ref.Val) int {
	if sized, ok := v.(traits.Sizer); ok {
		size, _ := sized.Size().(types.Int)
		return int(size)
	}
	return 0
}

// An estimator is Kubernetes', and also charges for what a list or a map is built
// from. Those share their parts, so a few cheap steps could make one of any size.
type estimator struct{ library.CostEstimator }

func (e *estimator) CallCost(function, overload string, operands []ref.Val, result ref.Val) *uint64 {
	switch function {
	case operators.Add, "optional.of", "optional.ofNonZeroValue", "cel.@mapInsert":
		var cost uint64
		for _, operand := range operands {
			switch operand.(type) {
			case traits.MutableLister, traits.MutableMapper: // it has been charged as it grew
			default:
				weigh(operand, &cost)
			}
		}
		return &cost
	}
	return e.CostEstimator.CallCost(function, overload, operands, result)
}

func weigh(v ref.Val, cost *uint64) {
	*cost++
	switch v := v.(type) {
	case *object:
	case types.String:
		*cost += uint64(len(v) / 10)
	case types.Bytes:
		*cost += uint64(len(v) / 10)
	case *types.Optional:
		if v.HasValue() {
			weigh(v.GetValue(), cost)
		}
	case traits.Iterable:
		entries, isMap := v.(traits.Mapper)
		for it := v.Iterator(); *cost <= limits.PerCallLimit && it.HasNext() == types.True; {
			part := it.Next()
			if isMap {
				part = entries.Get(part)
			}
			weigh(part, cost)
		}
	}
}
