/// @func SINEW_Character(_model, _paused)
/// @desc What a player and a controller have in common: time, the pose, bone control and inverse kinematics.
/// @implements {BBMOD_IEventListener}
function SINEW_Character(_model, _paused) constructor
{
	BBMOD_IEventListener();

	/// @var {Struct.BBMOD_Model} It may still be loading.
	Model = _model;

	/// @var {Bool} If so, an update does nothing.
	Paused = _paused;

	/// @var {Real} A factor of at least 0.
	PlaybackSpeed = 1;

	/// @var {Real} The updates that get no new pose after one that does. It may be `infinity`.
	Frameskip = 0;

	__rig = undefined;
	__handle = undefined;
	__updatesToSkip = 0;
	__pose = [];
	// A crowd's buffer with a pose that has not been read yet, and where that starts.
	__poseBuffer = undefined;
	__poseOffset = 0;
	// The structs are read in each update, so a change to one shows.
	__overrides = [];

	/// Gives the new handle.
	static __create = function ()
	{
		return sinew_native_player_create(__rig.Handle.Number);
	};

	static __number = function ()
	{
		if (__handle == undefined)
		{
			__rig = __sinew_rig(Model);
			__handle = new __SINEW_Handle(__create());
			array_resize(__pose, __rig.Floats);
			__read_pose();
		}
		return __handle.Number;
	};

	/// @func update(_deltaTime)
	/// @param {Real} _deltaTime In microseconds, as `delta_time` is.
	static update = function (_deltaTime)
	{
		if (!Model.IsLoaded || Paused)
		{
			return self;
		}
		var _seconds = __before_update(_deltaTime);
		var _events = __sinew_check(sinew_native_player_update(__handle.Number, _seconds));
		if (__updatesToSkip <= 0)
		{
			__read_pose();
			__updatesToSkip = Frameskip;
		}
		else
		{
			__updatesToSkip = min(__updatesToSkip - 1, Frameskip);
		}
		__set_time(sinew_native_player_time(__handle.Number));
		if (_events > 0)
		{
			__fire_all(__read_events(_events));
		}
		return self;
	};

	/// Tells the library what has changed, and gives the seconds to pass.
	static __before_update = function (_deltaTime)
	{
		__number();
		__send_changes();
		if (array_length(__overrides) > 0)
		{
			__send_overrides();
		}
		return Paused ? 0 : _deltaTime * 0.000001 * PlaybackSpeed;
	};

	static __send_changes = function () {};
	static __set_time = function (_time) {};

	/// A listener may update or destroy any character, so all events are read before one fires.
	static __read_events = function (_eventCount)
	{
		var _events = [];
		for (var _index = 0; _index < _eventCount; ++_index)
		{
			var _name = sinew_native_player_event_name(__handle.Number, _index);
			array_push(_events, _name, __event_data(_name, sinew_native_player_event_subject(__handle.Number, _index)));
		}
		return _events;
	};

	static __fire_all = function (_events)
	{
		for (var _first = 0; _first < array_length(_events); _first += 2)
		{
			__fire(_events[_first], _events[_first + 1]);
		}
	};

	static __fire = function (_name, _data)
	{
		trigger_event(_name, _data);
	};

	static __read_pose = function ()
	{
		var _buffer = __sinew_scratch(__rig.Floats * 4);
		__sinew_check(sinew_native_player_pose(__handle.Number, buffer_get_address(_buffer), buffer_get_size(_buffer)));
		__sinew_read_floats(_buffer, __pose);
		__poseBuffer = undefined;
	};

	/// @func get_transform()
	/// @return {Array<Real>} The pose, as BBMOD's shaders take it.
	static get_transform = function ()
	{
		if (__poseBuffer != undefined)
		{
			buffer_seek(__poseBuffer, buffer_seek_start, __poseOffset);
			__sinew_read_floats(__poseBuffer, __pose);
			__poseBuffer = undefined;
		}
		else if (__handle == undefined && Model.IsLoaded)
		{
			__number();
		}
		return __pose;
	};

	/// @func get_node_transform(_nodeIndex)
	/// @return {Struct.BBMOD_DualQuaternion} A node in model space, for an attachment.
	static get_node_transform = function (_nodeIndex)
	{
		if (!Model.IsLoaded)
		{
			return new BBMOD_DualQuaternion();
		}
		var _pose = get_transform();
		if (_nodeIndex < 0 || _nodeIndex * 8 >= array_length(_pose))
		{
			throw new BBMOD_Exception("Sinew: there is no node " + string(_nodeIndex));
		}
		var _posed = new BBMOD_DualQuaternion().FromArray(_pose, _nodeIndex * 8);
		return new BBMOD_DualQuaternion().FromArray(__rig.BindPose, _nodeIndex * 8).Mul(_posed);
	};

	/// @func get_node_transform_from_frame(_nodeIndex)
	/// @return {Struct.BBMOD_DualQuaternion} A node in its parent's space, as the animation alone has it.
	static get_node_transform_from_frame = function (_nodeIndex)
	{
		if (!Model.IsLoaded)
		{
			return new BBMOD_DualQuaternion();
		}
		__sinew_check(sinew_native_player_animated_node(__number(), _nodeIndex));
		var _parts = array_create(8, 0);
		for (var _part = 0; _part < 8; ++_part)
		{
			_parts[@ _part] = sinew_native_result(_part);
		}
		return new BBMOD_DualQuaternion().FromArray(_parts, 0);
	};

	static __override = function (_nodeIndex)
	{
		for (var _index = 0; _index < array_length(__overrides); ++_index)
		{
			if (__overrides[_index].Node == _nodeIndex)
			{
				return __overrides[_index];
			}
		}
		var _override = { Node: _nodeIndex, Position: undefined, Rotation: undefined, Post: undefined };
		array_push(__overrides, _override);
		return _override;
	};

	static __send_overrides = function ()
	{
		sinew_native_player_clear_overrides(__handle.Number);
		for (var _index = 0; _index < array_length(__overrides); ++_index)
		{
			var _override = __overrides[_index];
			var _position = _override.Position;
			if (_position != undefined)
			{
				__sinew_check(sinew_native_player_set_position(
					__handle.Number, _override.Node, _position.X, _position.Y, _position.Z));
			}
			__send_rotation(_override.Node, false, _override.Rotation);
			__send_rotation(_override.Node, true, _override.Post);
		}
	};

	static __send_rotation = function (_nodeIndex, _isPost, _rotation)
	{
		if (_rotation != undefined)
		{
			__sinew_check(sinew_native_player_set_rotation(
				__handle.Number, _nodeIndex, _isPost, _rotation.X, _rotation.Y, _rotation.Z, _rotation.W));
		}
	};

	/// @func set_node_position(_nodeIndex, _position)
	/// @param {Struct.BBMOD_Vec3} _position In its parent's space, or `undefined` to leave it to the animation.
	static set_node_position = function (_nodeIndex, _position)
	{
		__override(_nodeIndex).Position = _position;
		return self;
	};

	/// @func set_node_rotation(_nodeIndex, _rotation)
	/// @param {Struct.BBMOD_Quaternion} _rotation In its parent's space, or `undefined`.
	static set_node_rotation = function (_nodeIndex, _rotation)
	{
		__override(_nodeIndex).Rotation = _rotation;
		return self;
	};

	/// @func set_node_rotation_post(_nodeIndex, _rotation)
	/// @param {Struct.BBMOD_Quaternion} _rotation A further turn about its parent's axes, or `undefined`.
	static set_node_rotation_post = function (_nodeIndex, _rotation)
	{
		__override(_nodeIndex).Post = _rotation;
		return self;
	};

	/// @func add_ik(_rootIndex, _tipIndex)
	/// @return {Real} A solver that bends the nodes from a root down to a tip, such as a shoulder and a hand.
	static add_ik = function (_rootIndex, _tipIndex)
	{
		return __sinew_check(sinew_native_player_add_chain(__number(), _rootIndex, _tipIndex));
	};

	/// @func add_look_at(_rootIndex, _headIndex, _forward)
	/// @param {Struct.BBMOD_Vec3} _forward The way that the head looks at rest, in model space.
	/// @return {Real} A solver that turns the nodes from a root down to a head.
	static add_look_at = function (_rootIndex, _headIndex, _forward)
	{
		return __sinew_check(sinew_native_player_add_look_at(
			__number(), _rootIndex, _headIndex, _forward.X, _forward.Y, _forward.Z));
	};

	/// @func set_goal(_solver, _position[, _weight[, _pole]])
	/// @param {Struct.BBMOD_Vec3} _position In model space, or `undefined` to take the goal away.
	/// @param {Struct.BBMOD_Vec3} [_pole] Where an elbow or a knee points to.
	static set_goal = function (_solver, _position, _weight = 1, _pole = undefined)
	{
		static _none = { X: 0, Y: 0, Z: 0 };
		var _goal = _position ?? _none;
		var _bend = _pole ?? _none;
		__sinew_check(sinew_native_player_set_goal(__number(), _solver, (_position == undefined) ? 0 : _weight,
			_goal.X, _goal.Y, _goal.Z, _pole != undefined, _bend.X, _bend.Y, _bend.Z));
		return self;
	};

	/// @func submit([_materials])
	static submit = function (_materials = undefined)
	{
		Model.submit(_materials, get_transform());
		return self;
	};

	/// @func render([_materials])
	static render = function (_materials = undefined)
	{
		Model.render(_materials, get_transform());
		return self;
	};

	/// @func destroy()
	/// @desc Frees it now, and not some time after it is collected. Once it has been used, any further use is an error.
	static destroy = function ()
	{
		if (__handle != undefined)
		{
			__handle.destroy();
		}
		return undefined;
	};
}
