using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Wayfolk;

/// <summary>The conversions that are not generated. The generated code calls them by these names.</summary>
internal static unsafe partial class Conversions
{
    [ThreadStatic]
    private static ulong? s_receiver;

    /// <summary>Debian's Mono lacks the indexer of <c>ReadOnlySpan</c> as .NET Standard declares it, so the package never calls that.</summary>
    internal static Span<T> Indexed<T>(this ReadOnlySpan<T> items) => MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(items), items.Length);

    internal static byte WriteBool(bool value) => value ? (byte)1 : (byte)0;

    internal static bool ReadBool(byte raw, World? _) => raw != 0;

    internal static IntPtr WriteText(string? value) => Scope.Text(value);

    internal static string? ReadText(IntPtr raw, World? _) => Marshal.PtrToStringUTF8(raw);

    internal static Raw.Vec2 WriteVec2(Vector2 value) => new() { X = value.X, Z = value.Y };

    internal static Vector2 ReadVec2(in Raw.Vec2 raw, World? _) => new((float)raw.X, (float)raw.Z);

    internal static Raw.Vec3 WriteVec3(Vector3 value) => new() { X = value.X, Y = value.Y, Z = value.Z };

    internal static Vector3 ReadVec3(in Raw.Vec3 raw, World? _) => new((float)raw.X, (float)raw.Y, (float)raw.Z);

    internal static Raw.Quaternion WriteQuaternion(Quaternion value) => new() { X = value.X, Y = value.Y, Z = value.Z, W = value.W };

    internal static Raw.MapId WriteMapId(Map value) => value.Id;

    /// <summary>Names the world that the thread's next arguments are for. Its ids would mean other agents in another.</summary>
    internal static void WriteFor(World? world) => s_receiver = world?.Key;

    internal static Raw.AgentId WriteAgentId(Agent value) =>
        value.World.Key == s_receiver || s_receiver is null ? value.Id : throw new ArgumentException($"{value} is of another world");

    internal static Agent ReadAgentId(in Raw.AgentId raw, World? world) => new(world, raw);

    internal static Raw.Value WriteValue(in Value value)
    {
        var raw = Raw.Value.Usual;
        (raw.Kind, raw.Truth, raw.Number) = (value.Kind, WriteBool(value.Truth ?? false), value.Number ?? 0);
        (raw.Text, raw.Point) = (WriteText(value.Text), WriteVec3(value.Point ?? default));
        if (value.Agent is { } agent) raw.Agent = WriteAgentId(agent);
        if (value.Entries is { } entries) raw.Entries = WriteSliceEntryTextValue(entries);
        if (value.Items is { } items)
        {
            raw.Items = Scope.Allocate<Raw.Value>(items.Length);
            for (var at = 0; at < items.Length; at++) ((Raw.Value*)raw.Items.Data)[at] = WriteValue(items[at]);
        }
        return raw;
    }

    internal static Value ReadValue(in Raw.Value raw, World? world) => raw.Kind switch
    {
        ValueKind.Truth => raw.Truth != 0,
        ValueKind.Number => raw.Number,
        ValueKind.Text => ReadText(raw.Text, world),
        ValueKind.Point => ReadVec3(raw.Point, world),
        ValueKind.Agent => ReadAgentId(raw.Agent, world),
        ValueKind.Items => Array.ConvertAll(raw.Items.As<Raw.Value>().ToArray(), Reader(world)),
        ValueKind.Entries => ReadSliceEntryTextValue(raw.Entries, world),
        _ => default(Value),
    };

    // Apart, since a closure is allocated as soon as its method begins.
    private static Converter<Raw.Value, Value> Reader(World? world) => item => ReadValue(item, world);
}

/// <summary>An array that is used again, and grows when it must.</summary>
internal struct Growing<T>
{
    private T[]? _items;
    private int _length;

    public readonly ReadOnlySpan<T> Span => _items.AsSpan(0, _length);

    public static T[] Exactly(int length) => length == 0 ? Array.Empty<T>() : new T[length];

    /// <summary>What it held may be lost.</summary>
    public Span<T> Resize(int length)
    {
        if (length > (_items?.Length ?? 0)) _items = new T[Math.Max(length, 2 * (_items?.Length ?? 0))];
        return _items.AsSpan(0, _length = length);
    }
}
