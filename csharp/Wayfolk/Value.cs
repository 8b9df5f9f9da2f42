using System.Collections.Generic;
using System.Numerics;

namespace Wayfolk;

/// <summary>What a blackboard, a mark or a leaf's argument holds. Each property is null unless it is of that kind.</summary>
public readonly struct Value
{
    private readonly double _number;
    private readonly Vector3 _point;
    private readonly Agent _agent;
    private readonly object? _other;

    private Value(ValueKind kind, double number = 0, Vector3 point = default, Agent agent = default, object? other = null) =>
        (Kind, _number, _point, _agent, _other) = (kind, number, point, agent, other);

    /// <summary>Which it is. The default value is <c>Null</c>, which removes an entry.</summary>
    public ValueKind Kind { get; }

    /// <summary>True or false.</summary>
    public bool? Truth => Kind == ValueKind.Truth ? _number != 0 : null;

    /// <summary>A number.</summary>
    public double? Number => Kind == ValueKind.Number ? _number : null;

    /// <summary>Text.</summary>
    public string? Text => _other as string;

    /// <summary>A point or a direction.</summary>
    public Vector3? Point => Kind == ValueKind.Point ? _point : null;

    /// <summary>An agent of the same world.</summary>
    public Agent? Agent => Kind == ValueKind.Agent ? _agent : null;

    /// <summary>A list.</summary>
    public Value[]? Items => _other as Value[];

    /// <summary>A table.</summary>
    public Dictionary<string, Value>? Entries => _other as Dictionary<string, Value>;

    /// <inheritdoc cref="Truth"/>
    public static implicit operator Value(bool truth) => new(ValueKind.Truth, truth ? 1 : 0);

    /// <inheritdoc cref="Number"/>
    public static implicit operator Value(double number) => new(ValueKind.Number, number);

    /// <inheritdoc cref="Text"/>
    public static implicit operator Value(string? text) => text is null ? default : new(ValueKind.Text, other: text);

    /// <inheritdoc cref="Point"/>
    public static implicit operator Value(Vector3 point) => new(ValueKind.Point, point: point);

    /// <inheritdoc cref="Agent"/>
    public static implicit operator Value(Agent agent) => new(ValueKind.Agent, agent: agent);

    /// <inheritdoc cref="Items"/>
    public static implicit operator Value(Value[] items) => new(ValueKind.Items, other: items);

    /// <inheritdoc cref="Entries"/>
    public static implicit operator Value(Dictionary<string, Value> entries) => new(ValueKind.Entries, other: entries);

    /// <inheritdoc/>
    public override string ToString() => ((object?)Truth ?? (object?)Number ?? (object?)Point ?? (object?)Agent ?? _other ?? "null").ToString();
}
