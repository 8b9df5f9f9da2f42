using System;
using System.Runtime.InteropServices;

namespace Wayfolk;

/// <summary>An object of the native library. It is freed when it is disposed, or else when it is collected.</summary>
public abstract class Handle : SafeHandle
{
    // The library knows an object by an id, which may be wider than a pointer, and refuses one that is stale.
    private protected Handle() : base(IntPtr.Zero, true) => SetHandle((IntPtr)1);

    /// <inheritdoc/>
    public override bool IsInvalid => handle == IntPtr.Zero;

    private protected T Open<T>(T id) => IsClosed ? throw new ObjectDisposedException(GetType().Name) : id;
}

/// <summary>A navmesh, a grid, a surface or an airspace. Any number of threads may query it at once.</summary>
public abstract partial class Map : Handle
{
    private readonly Raw.MapId _id;

    private protected Map(Raw.MapId id) => _id = id;

    internal Raw.MapId Id => Open(_id);

    /// <summary>The marks of a navmesh or a surface.</summary>
    public Markup Markup => new(this);

    /// <summary>A world that is on it keeps its own share.</summary>
    protected override bool ReleaseHandle() => Raw.Native.wayfolk_map_destroy(_id) == Status.Ok;
}

/// <summary>The ground that characters walk on, for bodies of any size.</summary>
public sealed partial class NavMesh : Map
{
    internal NavMesh(Raw.MapId id) : base(id) { }
}

/// <summary>A flat map of square cells. A <c>Vector2</c> on it is x and z.</summary>
public sealed partial class NavGrid : Map
{
    internal NavGrid(Raw.MapId id) : base(id) { }
}

/// <summary>Every face of a level, walls and ceilings included.</summary>
public sealed partial class Surface : Map
{
    internal Surface(Raw.MapId id) : base(id) { }
}

/// <summary>Where a ball of any size can fly in a level.</summary>
public sealed partial class Airspace : Map
{
    internal Airspace(Raw.MapId id) : base(id) { }
}

/// <summary>The values that are painted on a map.</summary>
public readonly partial struct Markup
{
    internal Markup(Map map) => Map = map;

    private Map Map { get; }
}

/// <summary>The costs from some points to everywhere on a navmesh, or from everywhere to them.</summary>
public sealed partial class CostField : Handle
{
    private readonly Raw.CostFieldId _id;

    internal CostField(Raw.CostFieldId id, NavMesh map) => (_id, NavMesh) = (id, map);

    /// <summary>The navmesh that it is of.</summary>
    public NavMesh NavMesh { get; }

    internal Raw.CostFieldId Id => Open(_id);

    /// <inheritdoc/>
    protected override bool ReleaseHandle() => Raw.Native.wayfolk_cost_field_destroy(_id) == Status.Ok;
}

/// <summary>Reads and writes other programs' files, from their bytes.</summary>
public static partial class Files
{
}
